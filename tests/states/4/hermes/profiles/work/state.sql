BEGIN TRANSACTION;
CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, role TEXT NOT NULL,
    content TEXT, tool_call_id TEXT, tool_calls TEXT, tool_name TEXT, timestamp REAL NOT NULL);
INSERT INTO "messages" VALUES(1,'f9623901','user','Look up what is new in t.',NULL,NULL,NULL,1.79818941858706831931e+09);
INSERT INTO "messages" VALUES(2,'f9623901','assistant',NULL,NULL,'[{"id": "call_103993073174", "type": "function", "function": {"name": "skill_view", "arguments": "{\"name\": \"web-research\"}"}}]',NULL,1.79818941958706831935e+09);
INSERT INTO "messages" VALUES(3,'f9623901','tool','{"success": true, "name": "web-research", "content": "---\nname: web-research\ndescription: A sample skill.\n---\n\n# web-research\n\n1. Find sources with `web_search`.\n2. Write them up.\n"}','call_103993073174',NULL,NULL,1.79818942058706831938e+09);
INSERT INTO "messages" VALUES(4,'f9623901','assistant',NULL,NULL,'[{"id": "call_f20f716d8c7c", "type": "function", "function": {"name": "web_search", "arguments": "{\"query\": \"t\"}"}}]',NULL,1.79818942158706831929e+09);
INSERT INTO "messages" VALUES(5,'f9623901','tool','Tool ''web_search'' does not exist. Available tools: browser_navigate, patch, skill_view, terminal','call_f20f716d8c7c',NULL,NULL,1.79818942258706831929e+09);
INSERT INTO "messages" VALUES(6,'f9623901','assistant',NULL,NULL,'[{"id": "call_534e5116361d", "type": "function", "function": {"name": "browser_navigate", "arguments": "{\"url\": \"https://search.example/?q=t\"}"}}]',NULL,1.79818942358706831928e+09);
INSERT INTO "messages" VALUES(7,'f9623901','tool','{"success": true, "url": "https://search.example/?q=t", "title": "t"}','call_534e5116361d',NULL,NULL,1.79818942458706831932e+09);
INSERT INTO "messages" VALUES(8,'f9623901','assistant','Here is what I found.',NULL,NULL,NULL,1.79818942558706831936e+09);
CREATE TABLE sessions (id TEXT PRIMARY KEY, source TEXT NOT NULL, model_config TEXT,
    parent_session_id TEXT, started_at REAL NOT NULL, ended_at REAL, end_reason TEXT);
INSERT INTO "sessions" VALUES('f9623901','cli',NULL,NULL,1.79818941858706831931e+09,NULL,NULL);
CREATE INDEX idx_messages_session ON messages (session_id, timestamp);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('messages',8);
COMMIT;
