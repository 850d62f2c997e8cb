"""What a user has laid over the stored records: aliases, metric directions, links and corrections."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from metalead_kg.model.things import Direction


@dataclass(frozen=True)
class Rules:
    # kind -> spelling -> the name that it stands for
    aliases: dict[str, dict[str, str]] = field(default_factory=dict)
    # metric name -> direction
    directions: dict[str, Direction] = field(default_factory=dict)
    # source name -> result id -> {"reason": …} with "exclude": true, or "set": {Record field: new value}
    corrections: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    # kind -> name -> the IRIs of the same thing in other graphs
    links: dict[str, dict[str, list[str]]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return any(
            (*self.aliases.values(), self.directions, *self.corrections.values(), *self.links.values())
        )

    def to_json(self) -> str:
        return json.dumps(asdict(self), sort_keys=True, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> "Rules":
        return cls(**json.loads(text))
