import os
import pty
import select
import signal

from tests.world import eventually


class Screen:
    """A command on a pseudo-terminal, with all that it has shown."""

    def __init__(self, world, *words):
        self.keyboard, device = pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), device)
        self.process = world.spawn(*words, **streams, start_new_session=True, preexec_fn=_heed_ctrl_c)
        self.device, self.raw, self.answered = device, b"", 0

    @property
    def text(self):
        while select.select([self.keyboard], [], [], 0)[0]:
            self.raw += os.read(self.keyboard, 65536)
        return self.raw.decode(errors="replace")

    def wait_for(self, words):
        eventually(lambda: words in self.text[self.answered :], seconds=90)
        self.answered = self.text.index(words, self.answered) + len(words)

    def answer(self, question, typed):
        self.wait_for(question)
        os.write(self.keyboard, f"{typed}\n".encode())

    def end(self, status=0):
        eventually(lambda: self.text is not None and self.process.poll() is not None, seconds=90)
        assert "Traceback" not in self.text
        assert self.process.returncode == status, self.text
        return self.text

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)
        os.close(self.device)


def _heed_ctrl_c():
    """A shell starts a background job with SIGINT ignored, and the job's children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
