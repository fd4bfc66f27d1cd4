"""From a model's answer to actions and expectations, with its numbers and names tied to the screen that it saw."""

from mobiletester.agent.model.binding.claims import bind_claim
from mobiletester.agent.model.binding.moves import bind_move
from mobiletester.agent.model.binding.scene import Scene

__all__ = ["Scene", "bind_claim", "bind_move"]
