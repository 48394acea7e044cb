name: iris-guard
description: Runs the iris-setup gate on every surface, masks secrets, fences untrusted content, and tells of a lapse.
