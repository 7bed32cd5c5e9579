"""Writing and reading documents through the API."""


def write(api, uri, text, *, scope=None, if_revision=None, wait=True, **fields):
    document = """mutation ($scope: String, $uri: String!, $it: DocumentInput!, $if: Int, $wait: Boolean!) {
        writeDocument(scope: $scope, uri: $uri, document: $it, ifRevision: $if, wait: $wait) {
            uri revision memory { id pending } } }"""
    it = {"text": text, **fields}
    return api(document, scope=scope, uri=uri, it=it, wait=wait, **{"if": if_revision})


def entry(api, uri, fields="text"):
    found = api(f"query ($uri: String!) {{ entry(uri: $uri) {{ {fields} }} }}", uri=uri)
    return found and found.get(fields, found)
