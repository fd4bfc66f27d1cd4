# Every default. A --config file is merged over this one key by key; MOBILETESTER_* variables and flags win over both.

agent:
  executor: Gemini3Pro
  temperature: 0.0
  max_iterations: 50 # model calls a run
  log_tokens: false
  mode: auto # auto, model or replay
  allow_judged: true # false refuses checks that rest on a model's opinion of a screenshot
  check_timeout: 5.0 # seconds that a check, or the search for an element, keeps looking
  device_timeout: 30.0 # seconds that one call to a device may take

executors:
  Opus47:
    provider: anthropic
    model: claude-opus-4-7
    base_url: null
    api_key_env: [ANTHROPIC_API_KEY, CLAUDE_API_KEY]

devices:
  adb: {host: 127.0.0.1, port: 5037} # null turns adb off
  wda: []
  appium: []
