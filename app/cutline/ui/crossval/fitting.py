"""The wizard's process for fitting, started early so that scikit-learn is imported before it is needed."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from cutline.crossval import running
from cutline.crossval.results.result import CrossValidation
from cutline.crossval.run.runner import Status
from cutline.crossval.setup.preparing import Prepared
from cutline.text.problems import Problem
from cutline.ui.state.jobs import Job
from cutline.work.progress import Progress
from cutline.work.worker import Worker


class Fitting(QObject):
    """One run at a time. Cancelling ends the process, however deep in a fit it is."""

    def __init__(self, parent: QObject, on_problem: Callable[[Problem], None]) -> None:
        super().__init__(parent)
        self.worker: Worker | None = None
        self._on_problem = on_problem
        self._job: Job | None = None

    def warm_up(self) -> Worker:
        if self.worker is None or not self.worker.is_alive:
            self.worker = running.start_worker()
        return self.worker

    def start_run(
        self, prepared: Prepared, on_status: Callable[[Status], None], on_done: Callable[[CrossValidation], None]
    ) -> None:
        self.cancel()
        worker = self.warm_up()
        latest: list[Status] = []

        def work(progress: Progress) -> CrossValidation:
            def watch(status: Status) -> None:
                latest[:] = [status]
                progress(status.share, status.doing)

            return running.cross_validate(prepared, watch, worker)

        def finish(result: CrossValidation | Problem) -> None:
            self._job = None
            if isinstance(result, Problem):
                self._on_problem(result)
            else:
                on_done(result)

        self._job = Job(self, work, finish, finish, lambda *_: on_status(latest[0]))

    def cancel(self) -> None:
        if self._job is not None:
            self._job.cancel()
            self._job = None
            self.stop()

    def stop(self) -> None:
        if self.worker is not None:
            self.worker.stop()
            self.worker = None
