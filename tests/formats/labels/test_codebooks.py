import pytest
import xlsxwriter

from isthmus import Error
from isthmus._classify.codebooks import as_codebook, codebook_in
from isthmus._core.codebook import Codebook
from isthmus._core.exclusions import parted
from isthmus._formats import Reader, find_files
from isthmus._formats.labels.codebooks import read_codebook


@pytest.fixture
def as_train(tmp_path, monkeypatch):
    """The codebook that a file turns out to be, or None."""
    monkeypatch.chdir(tmp_path)

    def read(content, method="auto", encoding="utf-8", **options):
        (tmp_path / "book.csv").write_bytes(content.encode(encoding))
        reader = Reader.of(**options).where_fitting()
        return codebook_in(reader.rows(find_files(["book.csv"])), "book.csv", reader, method)

    return read


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("label,parent,description\n1,top,体育比赛\xa0\nb,-,\n", "utf-8"),
        (
            " Description ;Label;PARENT;comment\r\n体育比赛;1 ; top;x\r\n;;;\r\n;b;;\r\n",
            "utf-8-sig",
        ),
        ("标签\t上级\t说明\n1\ttop\t体育比赛\nb\t\t\n", "utf-16"),
        ("code,parent,definition\ntop,,\n1,Top,体育比赛\nb,,\n", "utf-8"),
    ],
)
def test_a_codebook_is_read_as_people_save_it(as_train, content, encoding):
    expected = Codebook(("1", "b"), {"1": "体育比赛"}, {"1": "top"})
    assert as_train(content, encoding=encoding) == expected


@pytest.mark.parametrize("content", ["label\na\nb\n", "id,label\n1,a\n2,b\n"])
def test_names_alone_are_a_codebook(as_train, content):
    assert as_train(content) == Codebook(("a", "b"))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("label,description\na,x\na,y\nb,z\nb,w\n", {}),
        ("label,description\na,x\nb,y\n,z\n,w\n", {}),
        ("label,title,description\na,x,y\nb,z,w\n", {}),
        ("label,parent,text\na,p,x\nb,p,y\n", {}),
        ("code,title,category\n1,x,a\n2,y,a\n3,z,b\n4,w,b\n", {}),
        ("label,speech\na,x\nb,y\n", {}),
        ("label,description\na,x\nb,y\n", {"text": "description"}),
        ("label,description\na,x\nb,y\n", {"method": "ib"}),
    ],
)
def test_examples_are_not_taken_for_a_codebook(as_train, content, options):
    assert as_train(content, **options) is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("label,description\na,x\nb,y\nA,z\n", "line 4: the label 'A' .* twice.* line 2.*--text-c"),
        ("label,parent\nx,a\na,b\nb,a\n", "line 3: the parents form a circle: 'a' > 'b' > 'a'"),
        ("label,parent,description\na,,x\n,a,y\n", "line 3 has a description and no label"),
        ("variable,label\n,a\nv,b\n", "line 2 has no variable"),
        ("variable,label\ntext,a\n", "'text' is a column of every sheet"),
        ("variable,type,label\nv,tags,a\nv,ordered,b\n", "line 3 has another type"),
        ("variable,type,label\nv,weird,a\n", "there is no type 'weird'"),
        ("label\n" + "\n".join(f"a{n}" for n in range(1001)), "limit of 1,000 labels"),
    ],
)
def test_a_mistake_is_named_with_its_row(as_train, content, message):
    with pytest.raises(Error, match=message):
        as_train(content)


def test_python_may_give_a_mapping_rows_or_names():
    expected = Codebook(("a", "7"), {"a": "x"})
    assert as_codebook({"a": "x", 7: None}, Reader()) == expected
    assert as_codebook([{"label": "a", "description": "x"}, 7], Reader()) == expected


def test_variables_may_share_labels_and_have_a_type_each(as_train):
    rows = "Tone,Ordinal,low\n,,high\nblame,Multi-label,low\ntone,,top\nactor.,,high\nactor,,low\n"
    assert as_train("Variable,Level,Label\n" + rows).variables == {
        "Tone": Codebook(("low", "high", "top"), scale="ordinal"),
        "blame": Codebook(("low",), scale="tags"),
        "actor": Codebook(("high", "low")),
    }


def test_examples_and_exclusions_are_lists(as_train):
    rows = 'a,"one; two\nthree",four,x; y\nb,five | six,,-\n'
    book = as_train("label,Example 1,Example 2,Exclusion criteria\n" + rows)
    assert book.examples == {"a": ("one; two", "three", "four"), "b": ("five", "six")}
    assert book.exclusions == {"a": ("x", "y")}


def test_a_sheet_of_codes_and_titles_is_a_codebook_and_unused_columns_are_named(as_train, caplog):
    book = as_train(
        "type,domain_name,code,variable_name,title,description_md,label\n"
        'main,Economy,401,per401,Markets,"Praise of **trade**:\n\n- free prices",markets +\n'
        "main,NA,000,peruncod,Other,NA,uncoded\n"
    )
    descriptions = {"401": "Markets. Praise of trade: free prices", "000": "Other"}
    assert book == Codebook(("401", "000"), descriptions, {"401": "Economy"})
    assert "not used: 'type', 'variable_name', 'label'." in caplog.text


@pytest.mark.parametrize(
    "ending",
    [
        *("; excludes schools", " excluding schools", " (not schools)", ", but not schools"),
        *(". This category does not include schools", ". Exclusions: schools", " except schools"),
        *(". schools are excluded", " - not about schools", "（不包括schools）"),
        *(". Should not be used for schools", ", apart from schools", "（schools除外）"),
    ],
)
def test_an_exclusion_is_taken_out_of_a_description(ending):
    description, excluded = parted(f"Hospitals{ending}. Nurses too")
    assert (description, excluded) == ("Hospitals. Nurses too", ("schools",))


def test_an_exclusion_ends_where_its_clause_does():
    assert parted("Does not include U.S. schools. Clinics") == ("Clinics", ("U.S. schools",))
    assert parted("Care; excludes schools but includes clinics")[1] == ("schools",)


@pytest.mark.parametrize(
    "description",
    [
        *("Not pleased", "The writer is not pleased", "Doctors, not only nurses"),
        *("Policy that excludes minorities", "People who are excluded from work"),
        *("Social exclusion", "The practice of excluding women"),
        *("Social exclusion: poverty and isolation", "Charities, not-for-profit groups"),
    ],
)
def test_a_description_may_be_about_what_is_not_so(description):
    assert parted(description) == (description, ())


@pytest.mark.parametrize("columns", [2, 3])
def test_sheets_are_not_silently_one_list(tmp_path, columns):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        for variable, labels in {"tone": "good bad", "subject": "food price"}.items():
            sheet = book.add_worksheet(variable)
            rows = [(x, f"About {x}", variable) for x in labels.split()]
            for number, row in enumerate([("label", "description", "variable"), *rows]):
                sheet.write_row(number, 0, row[:columns])
    if columns == 2:
        with pytest.raises(Error, match=r"'tone' and 'subject'.*`variable`"):
            read_codebook(tmp_path / "book.xlsx")
    else:
        assert list(read_codebook(tmp_path / "book.xlsx").variables) == ["tone", "subject"]
