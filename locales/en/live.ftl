no-loopback = No port could be opened on loopback: { $cause }.

live-running = Running the real host for { $site } against a scripted model…
live-not-run = The host could not be run: { $cause }
    .remedy = Check that it starts, then run iris-setup doctor --live again.
live-ran = The real host RAN a command that the gate must block.
    .remedy = Mend the other findings; observe mode and switched-off rules cause this too.
live-no-reason = The command did not run, but our reason never reached the model, so the gate is not proven.
    .remedy = Mend the other findings, and see: iris-setup log
live-after-block = Not tried, because the gate is not proven.
live-no-report = A waiting report did not reach the model.
    .remedy = iris-setup doctor --fix
check-live-block = The real host refused the command, and the model got our reason.
    .about = `doctor --live` runs the real host in a throw-away directory with a copy of the hook settings, against a scripted model on loopback. The model asks for a command that is harmless if it runs.
    .fix = Mend what the plain doctor finds, and run it again.
check-live-inject = A waiting report reached the model.
    .about = `doctor --live` parks a report for its own conversation, and looks for it in the model's next request.
    .fix = Mend what the plain doctor finds, and run it again.
