## `log`

log-by-hand = (test)
summary-since = Since { $time }, local time:
summary-unknown = (unknown profile or project)
summary-conversations = Conversations: { $count }
summary-subagents = Subagents: { $count }
summary-calls = Tool calls checked: { $count }
summary-leaks = Times that a secret reached the model: { $count }. To see which keys to replace: iris-setup audit
summary-losses = Calls that destroyed what git cannot give back: { $count }
summary-blocked = Calls blocked: { $count }
summary-observed = Calls that broke a rule and ran, in observe mode: { $count }
summary-asked = Calls that you were asked about: { $count }
summary-allowed = Calls that you allowed: { $count }
summary-masked = Times a value was hidden from the model: { $count }
summary-prompts-stopped = Prompts stopped for holding a secret or personal data: { $count }
summary-secrets-written = Times a secret was written into a file: { $count }
summary-persistence = Things set up to run automatically: { $count }
summary-reports = Audit reports: { $count } (iris-setup reports)
summary-clean-audits = Model audits that found nothing: { $count }
summary-failed-audits = Audits that failed: { $count } (iris-setup doctor)
summary-dropped = Times work went unaudited or a report undelivered: { $count } (iris-setup log --event audit)
summary-faults = Times a hook could not do its job: { $count } (iris-setup log --event fault)
summary-rule = Calls that broke the rule { $rule }: { $count }, the latest at { $time }: { $call }
