"""What an ingest did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

SHOWN = 20


@dataclass(frozen=True)
class IngestReport:
    documents: int
    sentences: int
    tokens: int
    words: int
    replaced: int  # documents taken out because their file changed
    unchanged: int  # files that were loaded already
    left_out: Sequence[tuple[str, str]]  # a name and the reason
    encodings: Mapping[str, int]  # the files read in each
    described: int  # documents that got metadata
    unmatched: Sequence[str]  # rows of metadata that name no document
    seconds: float

    def __str__(self) -> str:
        lines = [
            f"Loaded {_count(self.documents, 'document')}: {_count(self.sentences, 'sentence')}, "
            f"{_count(self.tokens, 'token')}, {_count(self.words, 'word')}, in {self.seconds:.1f} s."
        ]
        if others := [
            f"{_count(files, 'file')} as {name}" for name, files in self.encodings.items() if "utf" not in name
        ]:
            lines.append(f"Read {' and '.join(others)}. If that is wrong, run again with --encoding.")
        if self.replaced:
            lines.append(f"Took out the old text of {_count(self.replaced, 'document')} whose file had changed.")
        if self.unchanged:
            lines.append(f"Skipped {_count(self.unchanged, 'unchanged file')}.")
        lines += _listed(f"Left out {_count(len(self.left_out), 'file')}:", [": ".join(file) for file in self.left_out])
        if self.described:
            lines.append(f"Attached metadata to {_count(self.described, 'document')}.")
        lines += _listed(f"No document matches {_count(len(self.unmatched), 'row')} of metadata:", self.unmatched)
        return "\n".join(lines)


def _listed(heading: str, items: Sequence[str]) -> list[str]:
    more = [f"  and {len(items) - SHOWN:,} more"] if len(items) > SHOWN else []
    return [heading, *(f"  {item}" for item in items[:SHOWN]), *more] if items else []


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
