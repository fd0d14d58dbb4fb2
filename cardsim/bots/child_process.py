"""Starts a process that cannot outlive ours, however ours ends."""

import os
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

# A guard leads each process group. Its input ends when we close it or die, and it then kills the whole group.
_GUARD = "import os, signal; os.read(0, 1); os.killpg(0, signal.SIGKILL)"
_ERROR_LINES_KEPT = 20
_LONGEST_ERROR_LINE = 1000  # bytes. A longer line counts as several.
_SECONDS_FOR_LAST_WORDS = 0.5


class ProcessGroup:
    """A group whose processes are killed when ours ends. Windows has no groups, so there `id` is None."""

    def __init__(self) -> None:
        self.id: int | None = None
        self._killing = threading.Lock()
        if os.name == "posix":
            command = [sys.executable, "-I", "-S", "-c", _GUARD]
            self._guard = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, process_group=0)
            self.id = self._guard.pid

    def kill(self) -> None:
        with self._killing:
            if self.id is not None and self._guard.returncode is None:
                with suppress(OSError):
                    os.killpg(self.id, signal.SIGKILL)
                self._guard.communicate()


def describe_exit(status: int) -> str:
    return f"exit status {status}" if status >= 0 else f"signal {-status}"


class ChildProcess:
    """`input` and `output` are its standard streams. Its error output goes on to ours."""

    def __init__(self, command: Sequence[str], folder: Path) -> None:
        """Raises OSError if the command cannot be started."""
        self._group = ProcessGroup()
        try:
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                process_group=self._group.id,
            )
        except BaseException:
            self._group.kill()
            raise
        self.input = cast(IO[bytes], self._process.stdin)
        self.output = cast(IO[bytes], self._process.stdout)
        self._error_lines: deque[str] = deque(maxlen=_ERROR_LINES_KEPT)
        self._error_reader = threading.Thread(target=self._pass_errors_on, daemon=True)
        self._error_reader.start()
        threading.Thread(target=self._end_group_after_exit, daemon=True).start()

    def _end_group_after_exit(self) -> None:
        """Kills the process's children when it exits. They could hold its output open, and so hide a crash."""
        self._process.wait()
        self._group.kill()

    def _pass_errors_on(self) -> None:
        with cast(IO[bytes], self._process.stderr) as errors:
            while line := errors.readline(_LONGEST_ERROR_LINE):
                text = line.decode(errors="replace")
                self._error_lines.append(text)
                with suppress(OSError, ValueError):
                    sys.stderr.write(text)

    @property
    def last_error_output(self) -> str:
        """It is whole once the process has been stopped."""
        return "".join(self._error_lines.copy()).strip("\r\n")

    def stop(self, grace_seconds: float = 0) -> str:
        """Gives the process some time to exit, and then kills it and all that it has started.

        Returns how it ended, such as "exit status 1". That is empty if it had to be killed.
        """
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(grace_seconds)
        status = self._process.returncode
        self._group.kill()
        self._process.kill()  # it may have left the group
        self._process.wait()
        self._error_reader.join(_SECONDS_FOR_LAST_WORDS)
        return "" if status is None else describe_exit(status)
