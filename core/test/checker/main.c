#include <getopt.h>

#include "checker.h"
#include "feature/registry.h"

static int usage(void)
{
    fputs("usage: checker [--seed N] [--repeat N] [--thin N] [--isa NAME] EXTRACTOR\n"
          "       checker --bench [--depth N | --input REF.y4m DIS.y4m] [--dist N] [--isa NAME]\n"
          "               EXTRACTOR [key=value:key=value ...]\n",
          stderr);
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    static const struct option flags[] = {
        {"bench", no_argument, NULL, 'b'},
        {"seed", required_argument, NULL, 's'},
        {"repeat", required_argument, NULL, 'r'},
        {"isa", required_argument, NULL, 'a'},
        {"depth", required_argument, NULL, 'p'},
        {"input", required_argument, NULL, 'i'},
        {"dist", required_argument, NULL, 'n'},
        {"thin", required_argument, NULL, 't'},
        {NULL},
    };
    CheckerOptions o = {.seed = 1, .repeat = 1, .thin = 1, .depth = 8, .n_dist = 1};
    bool bench = false;
    for (int flag; (flag = getopt_long(argc, argv, "+", flags, NULL)) != -1;) {
        const unsigned number = optarg ? strtoul(optarg, NULL, 0) : 0;
        if (flag == 'b') {
            bench = true;
        } else if (flag == 's') {
            o.seed = number;
        } else if (flag == 'r') {
            o.repeat = number;
        } else if (flag == 't' && number) {
            o.thin = number;
        } else if (flag == 'a') {
            o.only = optarg;
        } else if (flag == 'p' && number >= 8 && number <= 16) {
            o.depth = number;
        } else if (flag == 'n' && number >= 1 && number <= CHECKER_MAX_DIST) {
            o.n_dist = number;
        } else if (flag == 'i' && optind < argc) {
            o.inputs[0] = optarg;
            o.inputs[1] = argv[optind++];
        } else {
            return usage();
        }
    }
    if (optind == argc || !(o.extractor = vmaf_extractor_named(argv[optind])))
        return usage();
    o.option_sets = argv + optind + 1;
    o.n_option_sets = argc - optind - 1;
    if (o.n_option_sets > (bench ? VMAF_MAX_VARIANTS : 0))
        return usage();
    setvbuf(stdout, NULL, _IOLBF, 0); /* so that a crash does not swallow earlier lines */
    return bench ? checker_bench(&o) : checker_check(&o);
}
