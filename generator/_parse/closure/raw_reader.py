"""Reads records in batches, each once and with all of its bases."""

from __future__ import annotations

from collections.abc import Iterable

from generator._model.declarations import (
    Function,
)
from generator._model.types import RecordType
from generator._parse.ask.probes import Prober
from generator._parse.read.declarations import DeclarationReader
from generator._parse.read.inheritance import resolve_imports
from generator._parse.read.operator_templates import OperatorTemplates
from generator._parse.read.raw_records import RawRecord, signature
from generator._parse.read.records import read_record


class RawReader:
    def __init__(self, reader: DeclarationReader) -> None:
        self._reader = reader
        self._tags = reader.types.tags
        self._instances: dict[str, list[Function]] = {}
        self.operators = OperatorTemplates(reader)
        self.records: dict[str, RawRecord] = {}

    def add_instance(self, function: Function, record: RecordType) -> None:
        self._instances.setdefault(record.spelling, []).append(function)

    def read(self, types: Iterable[RecordType], prober: Prober) -> None:
        read: list[RawRecord] = []
        while fresh := {
            t.spelling: RawRecord(t, self._tags[t.spelling]) for t in types if t.spelling not in self.records
        }:
            self.records.update(fresh)
            prober.run(read_record(self._reader, self.operators, draft) for draft in fresh.values())
            read += fresh.values()
            types = [ancestor for draft in fresh.values() for ancestor in draft.ancestors]
        for draft in read:
            # A requested instance replaces the automatic one, which has no record of the request.
            requested = self._instances.get(draft.type.spelling, [])
            replaced = set(map(signature, requested))
            draft.functions = [f for f in draft.functions if signature(f) not in replaced] + requested
        for draft in read:
            resolve_imports(draft, self.records, self._tags)
