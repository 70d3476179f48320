"""Usage: desk_server.py DESK.db"""

import sqlite3
import sys

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("desk")
database = sqlite3.connect(sys.argv[1], isolation_level=None, check_same_thread=False)
database.row_factory = sqlite3.Row


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def get_loan(loan_id: str) -> dict:
    """Reads a loan."""
    loan = database.execute("SELECT * FROM loans WHERE id = ?", [loan_id]).fetchone()
    if loan is None:
        raise ValueError(f"There is no loan {loan_id}.")
    return dict(loan)


@server.tool()
def renew_loan(loan_id: str) -> dict:
    """Extends a loan by three weeks."""
    database.execute("UPDATE loans SET renewals = renewals + 1, due = date(due, '+21 days') WHERE id = ?", [loan_id])
    return get_loan(loan_id)


server.run()
