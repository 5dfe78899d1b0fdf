import httpx
import pytest

from isthmus import Error
from isthmus._web.app import labelling_app
from isthmus._web.listening import listen
from isthmus._web.study import Study
from isthmus._workspace.opened import OpenWorkspace

from .browsing import app_process


@pytest.fixture
def status(serving, tmp_path):
    def serve(token=None):
        url = serving(
            labelling_app(Study(OpenWorkspace(tmp_path / "empty")), token, any_host=bool(token))
        )
        return lambda path="/api/workspace", **headers: (
            httpx.get(url + path, headers=headers).status_code
        )

    return serve


def test_only_loopback_names_are_answered(status):
    ask = status()
    for host in ("localhost", "LOCALHOST:80", "127.0.0.1:8765", "[::1]:8765"):
        assert ask(Host=host) == 200
    for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test:8765"):
        assert ask(Host=host) == ask("/", Host=host) == 403


def test_only_the_own_page_may_send_requests(status):
    ask = status()
    assert ask(Host="localhost:1", Origin="http://localhost:1") == 200
    for origin in ("http://other.test", "http://localhost:2", "null"):
        assert ask(Host="localhost:1", Origin=origin) == 403


def test_a_token_guards_the_data_under_any_name(status):
    ask = status("secret")
    assert ask() == ask(Authorization="Bearer wrong") == ask(Authorization=b"Bearer \xe9") == 401
    assert ask("/") == ask(Authorization="Bearer secret", Host="office.test") == 200
    assert ask(Authorization="Bearer secret", Origin="http://other.test") == 403


def test_the_command_makes_a_token_of_its_own(path):
    with app_process(path) as (_, printed):
        url, token = printed[0].split("/#token=")
        own = {"Authorization": f"Bearer {token}"}
        assert httpx.get(f"{url}/api/workspace").status_code == 401
        assert httpx.get(f"{url}/api/workspace", headers=own | {"Host": "a.test"}).is_client_error
        answer = httpx.get(f"{url}/api/workspace", headers=own)
    assert (answer.status_code, len(answer.cookies), len(token)) == (200, 0, 22)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_listening_beyond_loopback_needs_a_token(host, monkeypatch):
    monkeypatch.delattr("socket.create_server")
    with pytest.raises(Error, match="needs a token"):
        listen(host, 0, None)


def test_a_port_in_use_is_named_and_no_workspace_is_made(cli, tmp_path):
    with listen("127.0.0.1", 0, None) as taken:
        port = taken.getsockname()[1]
        result = cli("aspects", "serve", tmp_path / "new", "--port", port)
    assert result.exit_code == 1
    assert f"Port {port} is in use" in result.stderr
    assert not (tmp_path / "new").exists()


def test_a_missing_model_is_named(cli, tmp_path):
    result = cli("serve", tmp_path / "absent.model", "--port", 0)
    assert result.exit_code == 1
    assert "absent.model" in result.stderr
