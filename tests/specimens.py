"""One small text in every format that holds running text."""

import csv
import io
import json
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pyarrow as pa
import pyarrow.parquet

PARAGRAPHS = [
    "Глава первая",
    'Старый паромщик жил у реки, "без малого" сорок лет; звали его Иваном & Ко.',
    "Я шёл по мосту.",
]
ABOUT = {"title": "Паром", "author": "Иван Петров", "date": "1901"}


def _marked(paragraphs, start, end):
    return "".join(start + escape(paragraph) + end for paragraph in paragraphs)


def fb2(paragraphs=PARAGRAPHS, extra=""):
    return f"""<?xml version="1.0" encoding="utf-8"?>
<FictionBook xmlns="http://www.gribuser.ru/xml/fictionbook/2.0" xmlns:l="http://www.w3.org/1999/xlink">
<description><title-info><author><first-name>Иван</first-name><last-name>Петров</last-name></author>
<book-title>Паром</book-title><annotation><p>Аннотация</p></annotation><date>1901</date></title-info>
<document-info><author><nickname>сканер</nickname></author></document-info></description>
<body><section>{_marked(paragraphs, "<p>", '<a l:href="#n1" type="note">1</a></p>')}{extra}</section></body>
<body name="notes"><section id="n1"><p>Примечание</p></section></body><binary id="c">QUJD</binary></FictionBook>"""


def tei(paragraphs=PARAGRAPHS, extra=""):
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title xml:lang="en">Ferry</title>
<title>Паром</title><author><persName><forename>Иван</forename><surname>Петров</surname></persName></author>
</titleStmt></fileDesc><profileDesc><creation><date when="1901"/></creation></profileDesc></teiHeader>
<text><front><p>Посвящение</p></front><body>{_marked(paragraphs, "<p>", "<note>Примечание</note></p>")}{extra}</body></text></TEI>"""


def html(paragraphs=PARAGRAPHS, extra=""):
    return f"""<!doctype html><html><head><meta charset=utf-8><title>Паром</title><meta name=author content="Иван Петров">
<meta name=date content=1901><style>p {{}}</style></head><body><nav>Меню</nav><script>var слово = "<p>";</script>
{_marked(paragraphs, "<p>", "<!-- нет -->")}{extra}<footer>Подвал</footer>"""


def docx(paragraphs=PARAGRAPHS):
    runs = "".join(
        f"<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>\n<w:r><w:t>{escape(text[:3])}</w:t></w:r><w:del><w:r><w:delText>нет</w:delText></w:r></w:del>"
        f"<w:r><w:instrText>PAGE</w:instrText><w:t>{escape(text[3:])}</w:t></w:r></w:p>"
        for text in paragraphs
    )
    core = '<c xmlns:d="d"><d:title>Паром</d:title><d:creator>Иван Петров</d:creator><d:created>1901</d:created></c>'
    return zipped(
        {
            "word/document.xml": f'<w:document xmlns:w="w"><w:body>{runs}</w:body></w:document>',
            "docProps/core.xml": core,
        }
    )


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


ROW = {"text": "\n\n".join(PARAGRAPHS), **ABOUT}


def delimited(separator=",", above=""):
    csv.writer(file := io.StringIO(), delimiter=separator).writerows([[name.title() for name in ROW], [], ROW.values()])
    return above + file.getvalue()


def xlsx():
    book = openpyxl.Workbook()
    book.active.append(["Пояснения"])
    for row in (["Рассказы"], [], list(ROW), list(ROW.values())):
        (book["тексты"] if "тексты" in book else book.create_sheet("тексты")).append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def parquet():
    pyarrow.parquet.write_table(pa.Table.from_pylist([ROW]), file := io.BytesIO())
    return file.getvalue()


def jsonl():
    return f"\n{json.dumps(ROW)}\n{json.dumps({'text': None})}\n"
