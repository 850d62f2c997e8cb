import httpx2
import pytest

from metalead_kg.errors import UsageError
from tests.web.support import serving

ASK = "sparql?query=ASK{}"
OTHER = "http://localhost:1"


@pytest.mark.parametrize("path", [ASK, "dumps/results.csv", "search.json?q=toy", "papers"])
@pytest.mark.parametrize(
    ("headers", "remedy"),
    [
        ({"Origin": OTHER}, f"--allow-origin {OTHER}"),
        ({"Origin": "null"}, "--allow-origin"),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"}, "--allow-origin"),
        ({"Host": "kg.example:8000"}, "--allow-host kg.example"),
        ({"Host": "localhost.kg.example", "Origin": "http://localhost.kg.example"}, "--allow-host"),
    ],
)
def test_other_origins_and_foreign_hosts_are_refused(client, path, headers, remedy):
    response = client.get(path, headers=headers)
    assert (response.status_code, remedy in response.text) == (403, True)
    assert "access-control-allow-origin" not in response.headers


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "localhost:8000", "Origin": "http://localhost:8000"},
        {"Host": "[::1]:8000"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"},
        {"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"},
    ],
)
def test_its_own_pages_and_links_to_them_pass(client, headers):
    assert client.get("papers", headers=headers).status_code == 200


def test_what_is_allowed_passes_and_nothing_else(toy):
    app = toy.web_app(allow_origins=f"{OTHER}/", allow_hosts=["KG.example"])
    with serving(app) as url, httpx2.Client(base_url=url, trust_env=False, timeout=60) as client:
        asking = {"Origin": OTHER, "Access-Control-Request-Method": "POST"}
        replies = [
            client.options("sparql", headers=asking),
            client.get("data.ttl", headers={"Origin": OTHER, "Host": "kg.example"}),
            client.post("sparql", data={"update": "DROP ALL"}, headers={"Origin": OTHER}),
        ]
        assert [reply.headers["access-control-allow-origin"] for reply in replies] == [OTHER] * 3
        assert client.get(ASK, headers={"Origin": "http://localhost:2"}).status_code == 403
        assert client.get(ASK, headers={"Host": "other.example"}).status_code == 403


@pytest.mark.parametrize("option", [{"allow_origins": "example.org"}, {"allow_hosts": "http://example.org"}])
def test_a_malformed_allowance_is_an_error(toy, option):
    with pytest.raises(UsageError, match="such as"):
        toy.web_app(**option)
