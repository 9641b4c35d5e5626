"""What an ingest did."""

from collections.abc import Sequence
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
    seconds: float

    def __str__(self) -> str:
        lines = [
            f"Loaded {_count(self.documents, 'document')}: {_count(self.sentences, 'sentence')}, "
            f"{_count(self.tokens, 'token')}, {_count(self.words, 'word')}, in {self.seconds:.1f} s."
        ]
        if self.replaced:
            lines.append(f"Replaced {_count(self.replaced, 'document')} whose file had changed.")
        if self.unchanged:
            lines.append(f"Skipped {_count(self.unchanged, 'unchanged file')}.")
        if self.left_out:
            lines.append(f"Left out {_count(len(self.left_out), 'file')}:")
            lines += [f"  {name}: {reason}" for name, reason in self.left_out[:SHOWN]]
        if len(self.left_out) > SHOWN:
            lines.append(f"  and {len(self.left_out) - SHOWN:,} more")
        return "\n".join(lines)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
