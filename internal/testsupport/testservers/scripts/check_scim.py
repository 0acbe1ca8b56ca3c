"""Runs scim2-tester against the URL and token given as arguments, and prints a line for each check."""
import sys

from httpx2 import Client
from scim2_client.engines.httpx2 import SyncSCIMClient
from scim2_tester import check_server

url, token = sys.argv[1:]
client = SyncSCIMClient(Client(base_url=url, headers={"Authorization": "Bearer " + token}, trust_env=False))
for result in check_server(client, seed=1):
    print(result.status.name, result.title, " ".join(str(result.reason).split()))
