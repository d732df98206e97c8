import pytest
from caravan_models.app import create_app
from fastapi.testclient import TestClient


@pytest.fixture
def client(chat_model):
    with TestClient(create_app(chat_model, "key"), headers={"Authorization": "Bearer key"}) as client:
        yield client


def chat(client, name, content="What is the capital of France?", **more):
    body = {"model": name, "messages": [{"role": "user", "content": content}], **more}
    return client.post("/v1/chat/completions", json=body)


def test_chat(client, chat_model):
    (listed,) = client.get("/v1/models").json()["data"]
    assert (listed["id"], len(listed["revision"])) == (chat_model.name, 40)
    assert "Paris" in chat(client, chat_model.name).json()["choices"][0]["message"]["content"]


def test_refusals(client, chat_model):
    assert client.get("/v1/models", headers={"Authorization": "Bearer other"}).status_code == 401
    assert chat(client, "other").status_code == 404
    assert chat(client, chat_model.name, temperature=1).status_code == 400
    too_long = chat(client, chat_model.name, "word " * 9000)
    assert too_long.status_code == 400
    assert "the limit is 8192" in too_long.json()["error"]["message"]
