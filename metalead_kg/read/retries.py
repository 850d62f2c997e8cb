"""Asks a web service again while it is busy."""

from collections.abc import Callable, Sequence

import httpx2
import tenacity

_LONGEST_PAUSE = 60


def with_retries(
    request: Callable[[], httpx2.Response], pauses: Sequence[float], *, repeatable: bool = True
) -> httpx2.Response:
    """The last answer, or the last error. A request that is not `repeatable` is sent again only after a 429."""

    def pause(state: tenacity.RetryCallState) -> float:
        outcome = state.outcome
        wanted = outcome.result().headers.get("Retry-After", "") if outcome and not outcome.failed else ""
        usual = tenacity.wait_chain(*map(tenacity.wait_fixed, pauses))
        return min(int(wanted), _LONGEST_PAUSE) if wanted.isdecimal() else usual(state)

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_result(lambda r: r.status_code == 429 or (repeatable and r.is_server_error))
        | tenacity.retry_if_exception(lambda error: repeatable and isinstance(error, httpx2.TransportError)),
        wait=pause,
        stop=tenacity.stop_after_attempt(len(pauses) + 1),
        retry_error_callback=lambda state: state.outcome and state.outcome.result(),
    )
    return retrying(request)
