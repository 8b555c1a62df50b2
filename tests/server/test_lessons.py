def test_a_phone_teaches_corrects_and_forgets(stranger, token, gate):
    def call(method, path, **options):
        return stranger.open(f"/api/v1{path}", method=method, headers={"Authorization": f"Bearer {token}"}, **options)

    def found(query):
        return [result["id"] for result in call("GET", "/search", query_string={"q": query}).json["results"]]

    taught = call("POST", "/lessons", json={"name": "Inari gate", "items": [gate.id]})
    assert (taught.status_code, taught.json["examples"]) == (201, [gate.path])
    assert found("inari gate")[0] == gate.id
    assert call("POST", "/rejections", json={"concept": "apple", "item": gate.id}).json["rejected"] == [gate.id]
    assert gate.id not in found("apple")
    assert [lesson["name"] for lesson in call("DELETE", "/lessons/apple").json["lessons"]] == ["Inari gate"]
    assert gate.id in found("apple")
    assert call("POST", "/lessons", json={"name": "Rex", "items": []}).status_code == 400
    assert call("POST", "/lessons", json={"name": "Rex", "items": ["/etc/hostname"]}).status_code == 404
