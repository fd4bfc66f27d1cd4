"""Runs one case on one device. The rest of the product imports only the names listed here."""

from mobiletester.agent.agent import Agent
from mobiletester.agent.backends.settings import Backends, CommandSettings, ServiceSettings
from mobiletester.agent.backends.validation import require_backends
from mobiletester.agent.errors import BackendError, BadPlanError, SetupError, StepFailedError
from mobiletester.agent.events import (
    AccessibilityFound,
    ActionDone,
    AgentEvent,
    AttachmentMade,
    Chapter,
    Listener,
    ModelAnswered,
    Notice,
    RoundStarted,
    ScreenshotTaken,
    StepEnded,
    StepStarted,
)
from mobiletester.agent.health import AppCondition
from mobiletester.agent.interactive import InteractiveAgent
from mobiletester.agent.model import REPLAY_ONLY
from mobiletester.agent.open_case import CaseOutcome
from mobiletester.agent.options import AgentOptions, AuditMode, Mode, VideoMode
from mobiletester.agent.part_runner import RECORD_ANEW
from mobiletester.agent.planning.proposal import ProposalRequest, propose_steps
from mobiletester.agent.preview import Preview, preview_step, preview_with_model
from mobiletester.agent.questions import Asker, Candidate, Question
from mobiletester.agent.recording.files import Recordings, merge_recording, write_recording
from mobiletester.agent.recording.kept import (
    entries_of,
    needs_model,
    recording_file,
    redact_recorded,
    save_recording,
    variables_in,
)
from mobiletester.agent.results import (
    Evidence,
    Exchange,
    FailureKind,
    Finding,
    Handler,
    InterruptedStep,
    Proof,
    StepResult,
    StepStatus,
    Trust,
    Usage,
)
from mobiletester.agent.screen.pictures import annotate_screenshot
from mobiletester.agent.screen.redaction import redact_screen
from mobiletester.agent.screen.view import render_view
from mobiletester.agent.scripted import Script, ScriptedAgent, as_check, as_reading
from mobiletester.agent.variables import describe_undefined
from mobiletester.agent.vocabulary import (
    action_fields,
    assertion_schema,
    describe_action,
    describe_actions,
    describe_assertion_keys,
    describe_assertions,
)
from mobiletester.agent.waits import TEARDOWN as TEARDOWN_LIMIT

__all__ = [
    "RECORD_ANEW",
    "REPLAY_ONLY",
    "TEARDOWN_LIMIT",
    "AccessibilityFound",
    "ActionDone",
    "Agent",
    "AgentEvent",
    "AgentOptions",
    "AppCondition",
    "Asker",
    "AttachmentMade",
    "AuditMode",
    "BackendError",
    "Backends",
    "BadPlanError",
    "Candidate",
    "CaseOutcome",
    "Chapter",
    "CommandSettings",
    "Evidence",
    "Exchange",
    "FailureKind",
    "Finding",
    "Handler",
    "InteractiveAgent",
    "InterruptedStep",
    "Listener",
    "Mode",
    "ModelAnswered",
    "Notice",
    "Preview",
    "Proof",
    "ProposalRequest",
    "Question",
    "Recordings",
    "RoundStarted",
    "ScreenshotTaken",
    "Script",
    "ScriptedAgent",
    "ServiceSettings",
    "SetupError",
    "StepEnded",
    "StepFailedError",
    "StepResult",
    "StepStarted",
    "StepStatus",
    "Trust",
    "Usage",
    "VideoMode",
    "action_fields",
    "annotate_screenshot",
    "as_check",
    "as_reading",
    "assertion_schema",
    "describe_action",
    "describe_actions",
    "describe_assertion_keys",
    "describe_assertions",
    "describe_undefined",
    "entries_of",
    "merge_recording",
    "needs_model",
    "preview_step",
    "preview_with_model",
    "propose_steps",
    "recording_file",
    "redact_recorded",
    "redact_screen",
    "render_view",
    "require_backends",
    "save_recording",
    "variables_in",
    "write_recording",
]
