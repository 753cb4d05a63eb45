// GCC ignores a section attribute inside a template, so __shared__ tags the variable's name
// instead, and the names are read from our own symbol table, which groups local symbols by source
// file.
#include "device/shared_memory.hpp"

#include "common.hpp"

#include <cstring>
#include <dlfcn.h>
#include <fstream>
#include <link.h>
#include <map>

namespace cuda_sim
{
namespace
{

struct SymbolTable {
    uintptr_t load_address;
    std::vector<Elf64_Sym> symbols;
    std::vector<char> names;
};

template <typename T> std::vector<T> read_array(std::ifstream &file, size_t offset, size_t bytes)
{
    std::vector<T> array(bytes / sizeof(T));
    file.seekg(static_cast<std::streamoff>(offset));
    if (!file.read(reinterpret_cast<char *>(array.data()), static_cast<std::streamsize>(bytes)))
        broken_rule("cannot read the simulator's own file");
    return array;
}

SymbolTable read_symbol_table(const void *address)
{
    Dl_info info;
    link_map *object = nullptr;
    if (!dladdr1(address, &info, reinterpret_cast<void **>(&object), RTLD_DL_LINKMAP))
        broken_rule("cannot find the simulator's own file");
    std::ifstream file(*object->l_name ? object->l_name : "/proc/self/exe", std::ios::binary);

    const Elf64_Ehdr header = read_array<Elf64_Ehdr>(file, 0, sizeof(Elf64_Ehdr))[0];
    const auto sections =
        read_array<Elf64_Shdr>(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
    for (const Elf64_Shdr &section : sections) {
        if (section.sh_type != SHT_SYMTAB)
            continue;
        const Elf64_Shdr &names = sections[section.sh_link];
        return {object->l_addr, read_array<Elf64_Sym>(file, section.sh_offset, section.sh_size),
                read_array<char>(file, names.sh_offset, names.sh_size)};
    }
    return {};
}

SharedVariable without_red_zone(char *start, size_t size)
{
#ifdef CUDA_SIM_ASAN
    // Clang counts the red zone in a symbol's size.
    if (const void *red_zone = __asan_region_is_poisoned(start, size))
        size = static_cast<const char *>(red_zone) - start;
#endif
    return {start, size};
}

std::vector<SharedVariable> find_in_module(const Kernel &kernel)
{
    const SymbolTable table = read_symbol_table(&kernel);
    std::vector<SharedVariable> variables;
    bool in_module = false;
    for (const Elf64_Sym &symbol : table.symbols) {
        char *address = reinterpret_cast<char *>(table.load_address + symbol.st_value);
        const unsigned type = ELF64_ST_TYPE(symbol.st_info);
        if (type == STT_FILE && in_module)
            break;
        if (type == STT_FILE)
            variables.clear();
        else if (type == STT_OBJECT && address == reinterpret_cast<const char *>(&kernel))
            in_module = true;
        else if (type == STT_OBJECT && strstr(&table.names[symbol.st_name], "B10sim_shared"))
            variables.push_back(without_red_zone(address, symbol.st_size));
    }
    if (!in_module)
        broken_rule("the simulator needs its symbol table: do not strip it");
    return variables;
}

} // namespace

const std::vector<SharedVariable> &shared_variables(const Kernel &kernel)
{
    static auto &known = *new std::map<const Kernel *, std::vector<SharedVariable>>;
    const auto [entry, is_new] = known.try_emplace(&kernel);
    if (is_new)
        entry->second = find_in_module(kernel);
    return entry->second;
}

} // namespace cuda_sim
