from pathlib import Path

import pytest

import vmaf
from vmaf.batch import Job, read_jobs

FORMS = {
    "plain": "reference,distorted,align\nsrc é.y4m,a.mp4,yes\nsrc é.y4m,b.mp4,\n",
    "spreadsheet": "\ufeffEncodes, March;;;\r\n;;;\r\nReference;DISTORTED;Align;\r\n"
    "src é.y4m;a.mp4;TRUE;\r\n;;;\r\n\r\nsrc é.y4m;b.mp4;;\r\n",
    "tabs and short names": "dist\tRef\talign\na.mp4\tsrc é.y4m\t1\nb.mp4\tsrc é.y4m",
    "quotes and spaces": 'sep=,\n"reference", "distorted" ,align\n"src é.y4m", "a.mp4", y \n'
    "reference,distorted,align\n src é.y4m ,b.mp4,\n",
    "old Mac": "reference,distorted,align\rsrc é.y4m,a.mp4,x\rsrc é.y4m,b.mp4\r",
}


def read(content, **options):
    Path("list").mkdir(exist_ok=True)
    Path("list/jobs.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_jobs("list/jobs.csv", **options)


def two_jobs():
    source, a, b = (str(Path.cwd() / "list" / name) for name in ("src é.y4m", "a.mp4", "b.mp4"))
    return [Job(source, a, {"align": True}), Job(source, b)]


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_a_list_reads_the_same_however_it_was_saved(content):
    assert read(content) == two_jobs()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(encoding):
    with pytest.raises(vmaf.VmafError, match="save it as CSV UTF-8"):
        read(FORMS["plain"].encode(encoding))
    assert read(FORMS["plain"].encode(encoding), encoding=encoding) == two_jobs()


def test_columns_become_options_and_others_are_reported():
    header = "Name,Reference,Distorted,Model,Model,Features,Frame skip ref,Algin\n"
    with pytest.warns(vmaf.VmafWarning, match="ignored: algin$"):
        (job,) = read(header + 'One,/r,/d,vmaf_approx,mine.json:name=m,"psnr, ciede",2,yes')
    models = ["version=vmaf_approx", f"path={Path.cwd()}/list/mine.json:name=m"]
    options = {"model": models, "features": ["psnr", "ciede"], "frame_skip_ref": "2"}
    assert job == Job("/r", "/d", options, "One")


def test_a_faulty_row_becomes_a_job_that_fails():
    jobs = read('reference,distorted,align\nr,\n\nr,d,perhaps\nr,a,no,b.mp4\nr,d,no\nr,"a\nr,b')
    assert [(job.label, job.fault[:24]) for job in jobs] == [
        ("line 2", "it has no distorted file"),
        ("line 4", "align must be yes or no,"),
        ("line 5", "it has more cells than t"),
        ("d", ""),
        ("line 8", "a file's name runs over "),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header row"),
        ("r.y4m,d.mp4", "no header row"),
        ("reference,distorted\n,\n", "no jobs"),
        ("ref,distorted,Reference\na,b,c", 'two columns "reference"'),
    ],
)
def test_a_list_that_cannot_be_read_says_why(content, cause):
    with pytest.raises(vmaf.VmafError, match=rf"jobs\.csv: .*{cause}"):
        read(content)


def test_results_get_safe_and_distinct_file_names():
    jobs = [Job("r", "a/x.mp4"), Job("r", "b/x.mp4"), Job("r", "a/x.mp4", {"align": True})]
    jobs += [Job("r", "d", name=name) for name in ("../up", ".._up", "/", "é" * 300, "plain")]
    names = [job.file_name for job in jobs]
    assert len(set(names)) == len(jobs) and names[-1] == "plain.json"
    assert not any("/" in name or name[0] == "." or len(name.encode()) > 200 for name in names)
    assert Job("r", "a/x.mp4", {"threads": 4}).file_name == names[0]
