"""Changes to files that could lose a text, double it, or give it another's metadata."""

import pytest
import specimens

import corpusdb
from corpusdb import CorpusError


@pytest.fixture
def run(tmp_path):
    def ingest(files, table=None, paths=None, **options):
        """Write these files, or delete those that are None; gives each document's author, by its first sentence."""
        for name, content in files.items():
            (path := tmp_path / "texts" / name).parent.mkdir(parents=True, exist_ok=True)
            path.unlink() if content is None else path.write_bytes(
                content.encode() if isinstance(content, str) else content
            )
        (tmp_path / "m.csv").write_text(table or "", encoding="utf-8")
        metadata = [tmp_path / "m.csv"] * bool(table)
        ingest.report = corpusdb.ingest(
            tmp_path / "a.duckdb", tmp_path / "texts" / (paths or ""), metadata=metadata, **options
        )
        with corpusdb.open(tmp_path / "a.duckdb") as corpus:
            return sorted(
                (row["text"], row.get("author"))
                for row in corpus.sql("FROM sentences JOIN documents USING (document_id)")
            )

    return ingest


def test_metadata_follows_a_text_through_moves_and_edits(run):
    files = {"in/a  b.txt": "Раз.", "z.zip": specimens.zipped({"p.txt": "Два."})}
    assert run(files, "file,author\na  b.txt,А\np,Б\n") == [("Два.", "Б"), ("Раз.", "А")]
    run({"in/a  b.txt": None, "in/c.txt": "Раз.", "z.zip": specimens.zipped({"deep/q.txt": "Два."})})
    assert run({"in/c.txt": "Три."}, paths="in/c.txt") == [("Два.", "Б"), ("Три.", "А")]


def test_a_rows_label_does_not_pass_to_another_row(run):
    run({"r.csv": "text\nРаз.\nДва.\n"}, "name,author\nr.csv#1,А\n")
    assert run({"r.csv": "text\nНоль.\nРаз.\nДва.\n"}) == [("Два.", None), ("Ноль.", None), ("Раз.", None)]
    assert "dropped" in str(run.report)


def test_row_numbers_are_not_taken_for_file_names(run):
    files = {"1.txt": "Раз.", "2.txt": "Два.", "3.txt": "Три."}
    assert run(files, "n,file,author\n1,3.txt,В\n2,1.txt,А\n3,22.txt,Б\n") == [
        ("Два.", None),
        ("Раз.", "А"),
        ("Три.", "В"),
    ]
    with pytest.raises(CorpusError, match="line 2: a quote is left open"):
        run({}, 'file,author\n1.txt,"А\n2.txt,Б\n')


def test_the_copy_of_a_file_that_went_bad_is_counted_once(run):
    run({"a.txt": "Старый дом."})
    assert run({"a.txt": "Старый дом.".encode() + b"\xff", "b.txt": "Старый дом."}, skip_errors=True) == [
        ("Старый дом.", None)
    ]


def test_rows_without_text_are_reported_and_a_value_is_no_header(run):
    files = {
        "a.jsonl": '{"text": "Раз.", "id": 1.2e19}\n{"body": "Два."}\n{"text": NaN}',
        "b.csv": "type,content\ntext,Три.\nphoto,Фото\n",
    }
    assert run(files) == [("Раз.", None)]
    assert [reason[:13] for _, reason in run.report.left_out] == ["2 of its rows", "a table with "]


def test_a_dump_never_replaces_a_source(run, tmp_path):
    run({"a.conllu": "1\tДом\tдом\tNOUN\t_\t_\t_\t_\t_\t_\n"})
    with corpusdb.open(tmp_path / "a.duckdb") as corpus, pytest.raises(CorpusError, match="inputs"):
        corpus.dump(tmp_path / "texts/a.conllu")
