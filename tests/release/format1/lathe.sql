PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE chats (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    setup TEXT NOT NULL,  -- JSON
    created REAL NOT NULL,
    updated REAL NOT NULL,
    deleted REAL  -- set while the deletion can still be undone
);
INSERT INTO chats VALUES ('Qq1ReGFlg', 'Plan my trip', '{"model": null, "system": "Be brief.", "tools": ["core", "memory"], "workspace": "@ROOT@/work", "folder": "", "options": {"seed": 7}}', 1798285882.4581084, 1798285883.0492537, NULL);
INSERT INTO chats VALUES ('x9ebdYvqa', 'Request 0', '{"model": null, "system": "", "tools": [], "workspace": "@ROOT@/work", "folder": "", "options": {}}', 1798285883.0779254, 1798285883.1451223, NULL);
INSERT INTO chats VALUES ('Nllgo5EJx', 'Read the news', '{"model": null, "system": "", "tools": ["files"], "workspace": "@ROOT@/work", "folder": "", "options": {}}', 1798285883.1556344, 1798285883.1878836, NULL);
INSERT INTO chats VALUES ('fmjs4wekm', 'Forget this', '{"model": null, "system": "", "tools": [], "workspace": "@ROOT@/work", "folder": "", "options": {}}', 1798285883.2014673, 1798285883.2023692, 1798285883.2077017);
INSERT INTO chats VALUES ('xzaC8sO85', 'Start a list', '{"model": null, "system": "", "tools": ["files", "shell"], "workspace": "@ROOT@/work", "folder": "", "options": {}}', 1798285883.2078922, 1798285883.2442904, NULL);
CREATE INDEX chats_by_update ON chats (updated);
CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    at REAL NOT NULL,
    type TEXT NOT NULL,
    data TEXT NOT NULL  -- JSON, as `lathe ask --json` prints it
);
INSERT INTO events VALUES (1, 'Qq1ReGFlg', 1798285882.5901477, 'prompt', '{"type": "prompt", "text": "Plan my trip", "attachments": {"plan.txt": "Three days in \u6771\u4eac.\nOne caf\u00e9 a day."}, "id": "yi7nsF4Vy"}');
INSERT INTO events VALUES (2, 'Qq1ReGFlg', 1798285882.97498, 'thinking', '{"type": "thinking", "text": "Count the hours."}');
INSERT INTO events VALUES (3, 'Qq1ReGFlg', 1798285882.9752305, 'opaque', '{"type": "opaque", "owner": "anthropic", "data": {"signature": "abc"}}');
INSERT INTO events VALUES (4, 'Qq1ReGFlg', 1798285882.975422, 'tool_call', '{"type": "tool_call", "id": "7BZpFP8Um", "name": "calculate", "arguments": {"expression": "3 * 24"}}');
INSERT INTO events VALUES (5, 'Qq1ReGFlg', 1798285882.9764357, 'step', '{"type": "step", "prompt_tokens": 326, "cached_tokens": 0, "output_tokens": 3, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "id": "OkQQHK0ED"}');
INSERT INTO events VALUES (6, 'Qq1ReGFlg', 1798285883.040399, 'approval', '{"type": "approval", "id": "7BZpFP8Um", "decision": "allow", "by": "default"}');
INSERT INTO events VALUES (7, 'Qq1ReGFlg', 1798285883.046881, 'tool_result', '{"type": "tool_result", "id": "7BZpFP8Um", "ok": true, "output": 72, "seconds": 0.005708314999992581}');
INSERT INTO events VALUES (8, 'Qq1ReGFlg', 1798285883.047514, 'text', '{"type": "text", "text": "You have 72 hours."}');
INSERT INTO events VALUES (9, 'Qq1ReGFlg', 1798285883.048004, 'step', '{"type": "step", "prompt_tokens": 9, "cached_tokens": 2, "output_tokens": 5, "seconds": 0.5, "prefill_seconds": 0.0, "finish": "stop", "model": "", "id": "traced"}');
INSERT INTO events VALUES (10, 'Qq1ReGFlg', 1798285883.0483267, 'done', '{"type": "done", "reason": "answered"}');
INSERT INTO events VALUES (11, 'Qq1ReGFlg', 1798285883.0493908, 'prompt', '{"type": "prompt", "text": "Chart it", "attachments": {}, "id": "lLOrUI4rv"}');
INSERT INTO events VALUES (12, 'Qq1ReGFlg', 1798285883.0546503, 'tool_call', '{"type": "tool_call", "id": "7uCzGiMFA", "name": "chart", "arguments": {}}');
INSERT INTO events VALUES (13, 'Qq1ReGFlg', 1798285883.0556648, 'tool_call', '{"type": "tool_call", "id": "jtEbA1sYZ", "name": "remember", "arguments": {"key": "Home city", "value": "Z\u00fcrich"}}');
INSERT INTO events VALUES (14, 'Qq1ReGFlg', 1798285883.0568407, 'approval', '{"type": "approval", "id": "jtEbA1sYZ", "decision": "allow", "by": "default"}');
INSERT INTO events VALUES (15, 'Qq1ReGFlg', 1798285883.0600646, 'tool_call', '{"type": "tool_call", "id": "fvd9ZUFO2", "name": "remember", "arguments": {"key": "diet", "value": "No nuts"}}');
INSERT INTO events VALUES (16, 'Qq1ReGFlg', 1798285883.0604625, 'step', '{"type": "step", "prompt_tokens": 375, "cached_tokens": 0, "output_tokens": 3, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "id": "zatS6WLcB"}');
INSERT INTO events VALUES (17, 'Qq1ReGFlg', 1798285883.0615447, 'approval', '{"type": "approval", "id": "fvd9ZUFO2", "decision": "allow", "by": "default"}');
INSERT INTO events VALUES (18, 'Qq1ReGFlg', 1798285883.0666418, 'approval', '{"type": "approval", "id": "7uCzGiMFA", "decision": "allow", "by": "the caller''s own function"}');
INSERT INTO events VALUES (19, 'Qq1ReGFlg', 1798285883.0710733, 'tool_result', '{"type": "tool_result", "id": "jtEbA1sYZ", "ok": true, "output": "Saved.", "seconds": 0.013852128000053199}');
INSERT INTO events VALUES (20, 'Qq1ReGFlg', 1798285883.0714588, 'tool_result', '{"type": "tool_result", "id": "fvd9ZUFO2", "ok": true, "output": "Saved.", "seconds": 0.008325103000061063}');
INSERT INTO events VALUES (21, 'Qq1ReGFlg', 1798285883.0717432, 'tool_result', '{"type": "tool_result", "id": "7uCzGiMFA", "ok": true, "output": "Drawn.", "views": [{"type": "image", "base64": "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==", "media_type": "image/png"}, {"type": "table", "columns": ["city", "days"], "rows": [["\u6771\u4eac", 3]]}], "seconds": 0.004483581999920716}');
INSERT INTO events VALUES (22, 'Qq1ReGFlg', 1798285883.0722392, 'text', '{"type": "text", "text": "Here is the chart."}');
INSERT INTO events VALUES (23, 'Qq1ReGFlg', 1798285883.0726004, 'step', '{"type": "step", "prompt_tokens": 445, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "id": "8Y223NbsX"}');
INSERT INTO events VALUES (24, 'Qq1ReGFlg', 1798285883.0728958, 'done', '{"type": "done", "reason": "answered"}');
INSERT INTO events VALUES (25, 'x9ebdYvqa', 1798285883.0799992, 'prompt', '{"type": "prompt", "text": "Request 0", "attachments": {}, "id": "RmMorwIN2"}');
INSERT INTO events VALUES (26, 'x9ebdYvqa', 1798285883.08089, 'tool_call', '{"type": "tool_call", "id": "uFqlyqqKZ", "name": "filler", "arguments": {"label": "r0"}}');
INSERT INTO events VALUES (27, 'x9ebdYvqa', 1798285883.0812082, 'step', '{"type": "step", "prompt_tokens": 33, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "context_size": 900, "id": "7mVpnyNBr"}');
INSERT INTO events VALUES (28, 'x9ebdYvqa', 1798285883.0889392, 'approval', '{"type": "approval", "id": "uFqlyqqKZ", "decision": "allow", "by": "the caller''s own function"}');
INSERT INTO events VALUES (29, 'x9ebdYvqa', 1798285883.0903368, 'tool_result', '{"type": "tool_result", "id": "uFqlyqqKZ", "ok": true, "output": "r0........................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................", "seconds": 0.0009920569998485007}');
INSERT INTO events VALUES (30, 'x9ebdYvqa', 1798285883.090842, 'text', '{"type": "text", "text": "Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. "}');
INSERT INTO events VALUES (31, 'x9ebdYvqa', 1798285883.0911124, 'step', '{"type": "step", "prompt_tokens": 202, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "context_size": 900, "id": "EtreDy7dl"}');
INSERT INTO events VALUES (32, 'x9ebdYvqa', 1798285883.091347, 'done', '{"type": "done", "reason": "answered"}');
INSERT INTO events VALUES (33, 'x9ebdYvqa', 1798285883.0922163, 'prompt', '{"type": "prompt", "text": "Request 1", "attachments": {}, "id": "ftliFYI69"}');
INSERT INTO events VALUES (34, 'x9ebdYvqa', 1798285883.0929503, 'tool_call', '{"type": "tool_call", "id": "EQCachvwr", "name": "filler", "arguments": {"label": "r1"}}');
INSERT INTO events VALUES (35, 'x9ebdYvqa', 1798285883.0932617, 'step', '{"type": "step", "prompt_tokens": 272, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "context_size": 900, "id": "qWMMBuG27"}');
INSERT INTO events VALUES (36, 'x9ebdYvqa', 1798285883.1008704, 'approval', '{"type": "approval", "id": "EQCachvwr", "decision": "allow", "by": "the caller''s own function"}');
INSERT INTO events VALUES (37, 'x9ebdYvqa', 1798285883.1022997, 'tool_result', '{"type": "tool_result", "id": "EQCachvwr", "ok": true, "output": "r1........................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................", "seconds": 0.0009972560001187958}');
INSERT INTO events VALUES (38, 'x9ebdYvqa', 1798285883.1028373, 'text', '{"type": "text", "text": "Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. "}');
INSERT INTO events VALUES (39, 'x9ebdYvqa', 1798285883.1031208, 'step', '{"type": "step", "prompt_tokens": 441, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "context_size": 900, "id": "M9mrnSA4r"}');
INSERT INTO events VALUES (40, 'x9ebdYvqa', 1798285883.1033702, 'done', '{"type": "done", "reason": "answered"}');
INSERT INTO events VALUES (41, 'x9ebdYvqa', 1798285883.1043243, 'prompt', '{"type": "prompt", "text": "Request 2", "attachments": {}, "id": "LKXnLKEhe"}');
INSERT INTO events VALUES (42, 'x9ebdYvqa', 1798285883.1051476, 'tool_call', '{"type": "tool_call", "id": "A1BOPuhRk", "name": "filler", "arguments": {"label": "r2"}}');
INSERT INTO events VALUES (43, 'x9ebdYvqa', 1798285883.1054387, 'step', '{"type": "step", "prompt_tokens": 511, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "context_size": 900, "id": "MXDANX1f5"}');
INSERT INTO events VALUES (44, 'x9ebdYvqa', 1798285883.110571, 'approval', '{"type": "approval", "id": "A1BOPuhRk", "decision": "allow", "by": "the caller''s own function"}');
INSERT INTO events VALUES (45, 'x9ebdYvqa', 1798285883.1140442, 'tool_result', '{"type": "tool_result", "id": "A1BOPuhRk", "ok": true, "output": "r2........................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................", "seconds": 0.0030314939999698254}');
INSERT INTO events VALUES (46, 'x9ebdYvqa', 1798285883.1148648, 'cut', '{"type": "cut", "turns": 0, "results": 2}');
INSERT INTO events VALUES (47, 'x9ebdYvqa', 1798285883.1151311, 'text', '{"type": "text", "text": "Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. "}');
INSERT INTO events VALUES (48, 'x9ebdYvqa', 1798285883.1153634, 'step', '{"type": "step", "prompt_tokens": 402, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "context_size": 900, "id": "tSXdXWSCC"}');
INSERT INTO events VALUES (49, 'x9ebdYvqa', 1798285883.1156113, 'done', '{"type": "done", "reason": "answered"}');
INSERT INTO events VALUES (50, 'x9ebdYvqa', 1798285883.1165895, 'prompt', '{"type": "prompt", "text": "Request 3", "attachments": {}, "id": "E3jBswPXm"}');
INSERT INTO events VALUES (51, 'x9ebdYvqa', 1798285883.1174521, 'tool_call', '{"type": "tool_call", "id": "8l6Eyy8qI", "name": "filler", "arguments": {"label": "r3"}}');
INSERT INTO events VALUES (52, 'x9ebdYvqa', 1798285883.119452, 'step', '{"type": "step", "prompt_tokens": 471, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "context_size": 900, "id": "6CWH9kGyX"}');
INSERT INTO events VALUES (53, 'x9ebdYvqa', 1798285883.1204834, 'approval', '{"type": "approval", "id": "8l6Eyy8qI", "decision": "allow", "by": "the caller''s own function"}');
INSERT INTO events VALUES (54, 'x9ebdYvqa', 1798285883.122246, 'tool_result', '{"type": "tool_result", "id": "8l6Eyy8qI", "ok": true, "output": "r3........................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................", "seconds": 0.0013983080000343762}');
INSERT INTO events VALUES (55, 'x9ebdYvqa', 1798285883.1228771, 'text', '{"type": "text", "text": "Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. "}');
INSERT INTO events VALUES (56, 'x9ebdYvqa', 1798285883.123136, 'step', '{"type": "step", "prompt_tokens": 641, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "context_size": 900, "id": "ayKEHqBN6"}');
INSERT INTO events VALUES (57, 'x9ebdYvqa', 1798285883.1233752, 'done', '{"type": "done", "reason": "answered"}');
INSERT INTO events VALUES (58, 'x9ebdYvqa', 1798285883.1244044, 'prompt', '{"type": "prompt", "text": "Request 4", "attachments": {}, "id": "F1x3W4XYo"}');
INSERT INTO events VALUES (59, 'x9ebdYvqa', 1798285883.1255617, 'cut', '{"type": "cut", "turns": 1, "results": 4}');
INSERT INTO events VALUES (60, 'x9ebdYvqa', 1798285883.1274586, 'tool_call', '{"type": "tool_call", "id": "n38PZfxMc", "name": "filler", "arguments": {"label": "r4"}}');
INSERT INTO events VALUES (61, 'x9ebdYvqa', 1798285883.1277616, 'step', '{"type": "step", "prompt_tokens": 332, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "context_size": 900, "id": "YcgPEy5CN"}');
INSERT INTO events VALUES (62, 'x9ebdYvqa', 1798285883.1287131, 'approval', '{"type": "approval", "id": "n38PZfxMc", "decision": "allow", "by": "the caller''s own function"}');
INSERT INTO events VALUES (63, 'x9ebdYvqa', 1798285883.1305735, 'tool_result', '{"type": "tool_result", "id": "n38PZfxMc", "ok": true, "output": "r4........................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................", "seconds": 0.0015325280000979546}');
INSERT INTO events VALUES (64, 'x9ebdYvqa', 1798285883.131233, 'text', '{"type": "text", "text": "Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. "}');
INSERT INTO events VALUES (65, 'x9ebdYvqa', 1798285883.131473, 'step', '{"type": "step", "prompt_tokens": 501, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "context_size": 900, "id": "WlEsK1czb"}');
INSERT INTO events VALUES (66, 'x9ebdYvqa', 1798285883.1317058, 'done', '{"type": "done", "reason": "answered"}');
INSERT INTO events VALUES (67, 'x9ebdYvqa', 1798285883.13273, 'prompt', '{"type": "prompt", "text": "Request 5", "attachments": {}, "id": "KIfvvHtjU"}');
INSERT INTO events VALUES (68, 'x9ebdYvqa', 1798285883.133631, 'tool_call', '{"type": "tool_call", "id": "eBr8RNxkH", "name": "filler", "arguments": {"label": "r5"}}');
INSERT INTO events VALUES (69, 'x9ebdYvqa', 1798285883.138058, 'step', '{"type": "step", "prompt_tokens": 571, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "context_size": 900, "id": "vqYJHUvCc"}');
INSERT INTO events VALUES (70, 'x9ebdYvqa', 1798285883.1390412, 'approval', '{"type": "approval", "id": "eBr8RNxkH", "decision": "allow", "by": "the caller''s own function"}');
INSERT INTO events VALUES (71, 'x9ebdYvqa', 1798285883.1422384, 'tool_result', '{"type": "tool_result", "id": "eBr8RNxkH", "ok": true, "output": "r5........................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................", "seconds": 0.002797295999926064}');
INSERT INTO events VALUES (72, 'x9ebdYvqa', 1798285883.1431437, 'cut', '{"type": "cut", "turns": 3, "results": 5}');
INSERT INTO events VALUES (73, 'x9ebdYvqa', 1798285883.1433902, 'text', '{"type": "text", "text": "Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. "}');
INSERT INTO events VALUES (74, 'x9ebdYvqa', 1798285883.143771, 'step', '{"type": "step", "prompt_tokens": 402, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "context_size": 900, "id": "Yj29rW6GR"}');
INSERT INTO events VALUES (75, 'x9ebdYvqa', 1798285883.144062, 'done', '{"type": "done", "reason": "answered"}');
INSERT INTO events VALUES (76, 'x9ebdYvqa', 1798285883.145251, 'prompt', '{"type": "prompt", "text": "Keep going", "attachments": {}, "id": "DKN4wYrVi"}');
INSERT INTO events VALUES (77, 'x9ebdYvqa', 1798285883.1501248, 'tool_call', '{"type": "tool_call", "id": "U85MrRn7z", "name": "filler", "arguments": {"label": "last"}}');
INSERT INTO events VALUES (78, 'x9ebdYvqa', 1798285883.1504636, 'step', '{"type": "step", "prompt_tokens": 472, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "id": "sFe1XlSUz"}');
INSERT INTO events VALUES (79, 'x9ebdYvqa', 1798285883.1514933, 'approval', '{"type": "approval", "id": "U85MrRn7z", "decision": "allow", "by": "the caller''s own function"}');
INSERT INTO events VALUES (80, 'x9ebdYvqa', 1798285883.1542764, 'tool_result', '{"type": "tool_result", "id": "U85MrRn7z", "ok": true, "output": "last........................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................", "seconds": 0.002435258000105023}');
INSERT INTO events VALUES (81, 'x9ebdYvqa', 1798285883.1546042, 'aside', '{"type": "aside", "text": "Do not call any more tools. Answer the user now with what you have, and say what is left undone."}');
INSERT INTO events VALUES (82, 'x9ebdYvqa', 1798285883.1549149, 'text', '{"type": "text", "text": "Out of steps."}');
INSERT INTO events VALUES (83, 'x9ebdYvqa', 1798285883.1551795, 'step', '{"type": "step", "prompt_tokens": 667, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "id": "tiGei2xnI"}');
INSERT INTO events VALUES (84, 'x9ebdYvqa', 1798285883.155421, 'done', '{"type": "done", "reason": "step_limit"}');
INSERT INTO events VALUES (85, 'Nllgo5EJx', 1798285883.157503, 'prompt', '{"type": "prompt", "text": "Read the news", "attachments": {}, "id": "7Snuho1Y8"}');
INSERT INTO events VALUES (86, 'Nllgo5EJx', 1798285883.1824274, 'tool_call', '{"type": "tool_call", "id": "C3mCA9Zwp", "name": "headlines", "arguments": {}}');
INSERT INTO events VALUES (87, 'Nllgo5EJx', 1798285883.1828392, 'step', '{"type": "step", "prompt_tokens": 450, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "id": "pf7TD4uMI"}');
INSERT INTO events VALUES (88, 'Nllgo5EJx', 1798285883.1841464, 'approval', '{"type": "approval", "id": "C3mCA9Zwp", "decision": "allow", "by": "the caller''s own function"}');
INSERT INTO events VALUES (89, 'Nllgo5EJx', 1798285883.1862369, 'tool_result', '{"type": "tool_result", "id": "C3mCA9Zwp", "ok": true, "output": "Rain tomorrow.", "seconds": 0.0016087310000330035}');
INSERT INTO events VALUES (90, 'Nllgo5EJx', 1798285883.18664, 'text', '{"type": "text", "text": "It will rain."}');
INSERT INTO events VALUES (91, 'Nllgo5EJx', 1798285883.186932, 'step', '{"type": "step", "prompt_tokens": 470, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "id": "8bshQJFK7"}');
INSERT INTO events VALUES (92, 'Nllgo5EJx', 1798285883.1871948, 'done', '{"type": "done", "reason": "answered"}');
INSERT INTO events VALUES (93, 'Nllgo5EJx', 1798285883.1880102, 'prompt', '{"type": "prompt", "text": "Save it", "attachments": {}, "id": "FSkDTfxRn"}');
INSERT INTO events VALUES (94, 'Nllgo5EJx', 1798285883.1892035, 'tool_call', '{"type": "tool_call", "id": "eqsuARX9u", "name": "write_file", "arguments": {"path": "news.txt", "content": "Rain."}}');
INSERT INTO events VALUES (95, 'Nllgo5EJx', 1798285883.1895432, 'step', '{"type": "step", "prompt_tokens": 475, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "id": "3ZH7BKaVS"}');
INSERT INTO events VALUES (96, 'Nllgo5EJx', 1798285883.199763, 'approval', '{"type": "approval", "id": "eqsuARX9u", "decision": "deny", "by": "user"}');
INSERT INTO events VALUES (97, 'Nllgo5EJx', 1798285883.2001693, 'tool_result', '{"type": "tool_result", "id": "eqsuARX9u", "ok": false, "error": "The user denied this call. Not there.", "seconds": 0.0}');
INSERT INTO events VALUES (98, 'Nllgo5EJx', 1798285883.2006395, 'text', '{"type": "text", "text": "I may not."}');
INSERT INTO events VALUES (99, 'Nllgo5EJx', 1798285883.2009475, 'step', '{"type": "step", "prompt_tokens": 512, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "id": "PuRldQg1E"}');
INSERT INTO events VALUES (100, 'Nllgo5EJx', 1798285883.2012446, 'done', '{"type": "done", "reason": "answered"}');
INSERT INTO events VALUES (101, 'fmjs4wekm', 1798285883.2025015, 'prompt', '{"type": "prompt", "text": "Forget this", "attachments": {}, "id": "ZJhgIKrfb"}');
INSERT INTO events VALUES (102, 'fmjs4wekm', 1798285883.2033372, 'text', '{"type": "text", "text": "Forgotten."}');
INSERT INTO events VALUES (103, 'fmjs4wekm', 1798285883.203553, 'step', '{"type": "step", "prompt_tokens": 2, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "id": "iV4U7iIdk"}');
INSERT INTO events VALUES (104, 'fmjs4wekm', 1798285883.2037768, 'done', '{"type": "done", "reason": "answered"}');
INSERT INTO events VALUES (105, 'xzaC8sO85', 1798285883.2089717, 'prompt', '{"type": "prompt", "text": "Start a list", "attachments": {}, "id": "l2JSz3eya"}');
INSERT INTO events VALUES (106, 'xzaC8sO85', 1798285883.22524, 'tool_call', '{"type": "tool_call", "id": "busGqqccp", "name": "write_file", "arguments": {"path": "todo.txt", "content": "Tidy up\n"}}');
INSERT INTO events VALUES (107, 'xzaC8sO85', 1798285883.2256825, 'step', '{"type": "step", "prompt_tokens": 641, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "id": "xnMBCHTub"}');
INSERT INTO events VALUES (108, 'xzaC8sO85', 1798285883.2325523, 'approval', '{"type": "approval", "id": "busGqqccp", "decision": "allow", "by": "user"}');
INSERT INTO events VALUES (109, 'xzaC8sO85', 1798285883.2424867, 'tool_result', '{"type": "tool_result", "id": "busGqqccp", "ok": true, "output": "Wrote todo.txt", "views": [{"type": "diff", "diff": "--- todo.txt\n+++ todo.txt\n@@ -0,0 +1 @@\n+Tidy up"}], "seconds": 0.009462041000006138}');
INSERT INTO events VALUES (110, 'xzaC8sO85', 1798285883.2429187, 'text', '{"type": "text", "text": "Started."}');
INSERT INTO events VALUES (111, 'xzaC8sO85', 1798285883.2432778, 'step', '{"type": "step", "prompt_tokens": 672, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "id": "a7xT9T9KI"}');
INSERT INTO events VALUES (112, 'xzaC8sO85', 1798285883.2435198, 'done', '{"type": "done", "reason": "answered"}');
INSERT INTO events VALUES (113, 'xzaC8sO85', 1798285883.2444193, 'prompt', '{"type": "prompt", "text": "Tidy the notes", "attachments": {}, "id": "icMrPczar"}');
INSERT INTO events VALUES (114, 'xzaC8sO85', 1798285883.245755, 'tool_call', '{"type": "tool_call", "id": "fNom11eU2", "name": "edit_file", "arguments": {"path": "notes.txt", "before": "teh", "after": "the"}}');
INSERT INTO events VALUES (115, 'xzaC8sO85', 1798285883.2461557, 'step', '{"type": "step", "prompt_tokens": 677, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "id": "RLThLvhkn"}');
INSERT INTO events VALUES (116, 'xzaC8sO85', 1798285883.2543025, 'approval', '{"type": "approval", "id": "fNom11eU2", "decision": "allow", "by": "approved for this chat: writing @ROOT@/work/**"}');
INSERT INTO events VALUES (117, 'xzaC8sO85', 1798285883.41854, 'tool_result', '{"type": "tool_result", "id": "fNom11eU2", "ok": true, "output": "Edited notes.txt", "views": [{"type": "diff", "diff": "--- notes.txt\n+++ notes.txt\n@@ -1 +1 @@\n-Feed teh cat.\n+Feed the cat."}], "seconds": 0.16367839100007586}');
INSERT INTO events VALUES (118, 'xzaC8sO85', 1798285883.4190187, 'tool_call', '{"type": "tool_call", "id": "mfJz99jxZ", "name": "write_file", "arguments": {"path": "out/summary.txt", "content": "A summary.\n"}}');
INSERT INTO events VALUES (119, 'xzaC8sO85', 1798285883.4194353, 'step', '{"type": "step", "prompt_tokens": 711, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "id": "hphiWxVZP"}');
INSERT INTO events VALUES (120, 'xzaC8sO85', 1798285883.4211698, 'approval', '{"type": "approval", "id": "mfJz99jxZ", "decision": "allow", "by": "approved for this chat: writing @ROOT@/work/**"}');
INSERT INTO events VALUES (121, 'xzaC8sO85', 1798285883.4263532, 'tool_result', '{"type": "tool_result", "id": "mfJz99jxZ", "ok": true, "output": "Wrote out/summary.txt", "views": [{"type": "diff", "diff": "--- summary.txt\n+++ summary.txt\n@@ -0,0 +1 @@\n+A summary."}], "seconds": 0.004763226000022769}');
INSERT INTO events VALUES (122, 'xzaC8sO85', 1798285883.4267912, 'tool_call', '{"type": "tool_call", "id": "fKpfdNLi5", "name": "run_command", "arguments": {"name": "rm", "arguments": ["old.txt"]}}');
INSERT INTO events VALUES (123, 'xzaC8sO85', 1798285883.4271889, 'step', '{"type": "step", "prompt_tokens": 746, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "id": "ZW8MsZQ2M"}');
INSERT INTO events VALUES (124, 'xzaC8sO85', 1798285883.4669652, 'approval', '{"type": "approval", "id": "fKpfdNLi5", "decision": "allow", "by": "user"}');
INSERT INTO events VALUES (125, 'xzaC8sO85', 1798285883.5188572, 'tool_result', '{"type": "tool_result", "id": "fKpfdNLi5", "ok": true, "output": "Done, with no output.", "seconds": 0.04757668299998841}');
INSERT INTO events VALUES (126, 'xzaC8sO85', 1798285883.519368, 'text', '{"type": "text", "text": "Tidied."}');
INSERT INTO events VALUES (127, 'xzaC8sO85', 1798285883.5197465, 'step', '{"type": "step", "prompt_tokens": 777, "cached_tokens": 0, "output_tokens": 1, "seconds": 0.1, "prefill_seconds": 0.0, "finish": "stop", "model": "scripted", "id": "SVZZ01QGj"}');
INSERT INTO events VALUES (128, 'xzaC8sO85', 1798285883.5200088, 'done', '{"type": "done", "reason": "answered"}');
CREATE INDEX events_by_chat ON events (chat, id);
CREATE INDEX turns_by_chat ON events (chat, id) WHERE type = 'prompt';
CREATE TABLE traces (
    step TEXT PRIMARY KEY,
    chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    data BLOB NOT NULL  -- JSON, compressed with zlib
);
INSERT INTO traces VALUES ('traced', 'Qq1ReGFlg', X'780155cc410a80201085e1abc8ac5bb4ee3262e38011e9a0d322c4bb3786082dff0fdeab200f136c06243b24580c1c7ea6efcd395d2c9f0532a3d4d32d7c4f1fa58e0e03798bc1e9a3502e3a5dd5259d148bdd1fcb2ef75d6daa853045ffe7f6021f0631b6');
CREATE INDEX traces_by_chat ON traces (chat);
CREATE TABLE presets (
    name TEXT PRIMARY KEY,
    setup TEXT NOT NULL  -- JSON
);
INSERT INTO presets VALUES ('Reviewer', '{"model": "mine", "system": "Review code.", "tools": ["files"], "workspace": "@ROOT@/work", "folder": "", "options": {"temperature": 0.0}}');
CREATE VIRTUAL TABLE words USING fts5 (text, tokenize = 'trigram');
INSERT INTO words (rowid, text) VALUES (1, 'Plan my trip');
INSERT INTO words (rowid, text) VALUES (8, 'You have 72 hours.');
INSERT INTO words (rowid, text) VALUES (11, 'Chart it');
INSERT INTO words (rowid, text) VALUES (22, 'Here is the chart.');
INSERT INTO words (rowid, text) VALUES (25, 'Request 0');
INSERT INTO words (rowid, text) VALUES (30, 'Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. Noted 0. ');
INSERT INTO words (rowid, text) VALUES (33, 'Request 1');
INSERT INTO words (rowid, text) VALUES (38, 'Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. Noted 1. ');
INSERT INTO words (rowid, text) VALUES (41, 'Request 2');
INSERT INTO words (rowid, text) VALUES (47, 'Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. Noted 2. ');
INSERT INTO words (rowid, text) VALUES (50, 'Request 3');
INSERT INTO words (rowid, text) VALUES (55, 'Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. Noted 3. ');
INSERT INTO words (rowid, text) VALUES (58, 'Request 4');
INSERT INTO words (rowid, text) VALUES (64, 'Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. Noted 4. ');
INSERT INTO words (rowid, text) VALUES (67, 'Request 5');
INSERT INTO words (rowid, text) VALUES (73, 'Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. Noted 5. ');
INSERT INTO words (rowid, text) VALUES (76, 'Keep going');
INSERT INTO words (rowid, text) VALUES (82, 'Out of steps.');
INSERT INTO words (rowid, text) VALUES (85, 'Read the news');
INSERT INTO words (rowid, text) VALUES (90, 'It will rain.');
INSERT INTO words (rowid, text) VALUES (93, 'Save it');
INSERT INTO words (rowid, text) VALUES (98, 'I may not.');
INSERT INTO words (rowid, text) VALUES (101, 'Forget this');
INSERT INTO words (rowid, text) VALUES (102, 'Forgotten.');
INSERT INTO words (rowid, text) VALUES (105, 'Start a list');
INSERT INTO words (rowid, text) VALUES (110, 'Started.');
INSERT INTO words (rowid, text) VALUES (113, 'Tidy the notes');
INSERT INTO words (rowid, text) VALUES (126, 'Tidied.');
CREATE TRIGGER forget_words AFTER DELETE ON events BEGIN
    DELETE FROM words WHERE rowid = old.id;
END;
CREATE TABLE grants (
    chat TEXT NOT NULL,
    rule TEXT NOT NULL,  -- JSON
    after_web INTEGER NOT NULL,
    PRIMARY KEY (chat, rule)
);
INSERT INTO grants VALUES ('xzaC8sO85', '{"action": "allow", "effect": "write", "path": "@ROOT@/work/**"}', 0);
CREATE TABLE web_readers (chat TEXT PRIMARY KEY);
INSERT INTO web_readers VALUES ('Nllgo5EJx');
CREATE TRIGGER forget_standing AFTER DELETE ON chats BEGIN
    DELETE FROM grants WHERE chat = old.id;
    DELETE FROM web_readers WHERE chat = old.id;
END;
CREATE TABLE definitions (
    tool TEXT PRIMARY KEY,
    version TEXT NOT NULL
);
INSERT INTO definitions VALUES ('greet', 'f1cecf3104984eac plugin greeter');
CREATE TABLE changes (
    number INTEGER PRIMARY KEY,
    turn TEXT NOT NULL,
    chat TEXT NOT NULL,
    at REAL NOT NULL,
    path BLOB NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL,
    unsure INTEGER NOT NULL,  -- worked out after a crash, so someone else may have made it
    outcome TEXT  -- 'undone', 'kept' by the user's choice, or NULL
);
INSERT INTO changes VALUES (1, 'l2JSz3eya', 'xzaC8sO85', 1798285883.239166, CAST('@ROOT@/work/todo.txt' AS BLOB), 'null', '["file", "7d9403eeb2a7bd2022a38bf18822af5a4a6c853df71959916e6fc53f41b9e062", 420]', 0, NULL);
INSERT INTO changes VALUES (2, 'icMrPczar', 'xzaC8sO85', 1798285883.4142797, CAST('@ROOT@/work/notes.txt' AS BLOB), '["file", "42e0001c7b0a0ca5b65d50836ae018f68a7e640f14325252ce986024e0e1e875", 420]', '["file", "94d3ca81a514e5b342a540bf0b22966b8fade1843cd1ae2a55ca7ea3bdcfe640", 420]', 0, NULL);
INSERT INTO changes VALUES (3, 'icMrPczar', 'xzaC8sO85', 1798285883.4221513, CAST('@ROOT@/work/out' AS BLOB), 'null', '["folder", "", 0]', 0, NULL);
INSERT INTO changes VALUES (4, 'icMrPczar', 'xzaC8sO85', 1798285883.4226475, CAST('@ROOT@/work/out/summary.txt' AS BLOB), 'null', '["file", "e08b1de1e4cc97fe420cd10e3563ec475317eeda2fe68d2c876d6a8a37daee15", 420]', 0, NULL);
INSERT INTO changes VALUES (5, 'icMrPczar', 'xzaC8sO85', 1798285883.4695067, CAST('@ROOT@/work/old.txt' AS BLOB), '["file", "c9eb6937adcda07c333d1bbd36ad3e537acbe64526046bce5bd7715418ee12d1", 420]', 'null', 0, NULL);
CREATE INDEX changes_by_turn ON changes (turn);
CREATE TABLE snapshots (
    id TEXT PRIMARY KEY,
    turn TEXT NOT NULL,
    chat TEXT NOT NULL,
    at REAL NOT NULL,
    data BLOB NOT NULL  -- JSON, compressed with zlib
);
CREATE TABLE calls (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    chat TEXT NOT NULL,
    at REAL NOT NULL,
    tool TEXT NOT NULL,
    fingerprint TEXT,  -- of the tool's definition
    arguments TEXT NOT NULL,  -- JSON, as the model wrote them
    changed_arguments TEXT,  -- JSON, if others ran instead
    decision TEXT,
    decided_by TEXT,
    ok INTEGER,
    seconds REAL,
    result TEXT  -- JSON
);
INSERT INTO calls VALUES (1, '7BZpFP8Um', 'Qq1ReGFlg', 1798285882.9760451, 'calculate', 'b17aa3678b565885', '{"expression": "3 * 24"}', NULL, 'allow', 'default', 1, 0.005708314999992581, '{"ok": true, "output": 72}');
INSERT INTO calls VALUES (2, '7uCzGiMFA', 'Qq1ReGFlg', 1798285883.054753, 'chart', '68136260dba5c52a', '{}', NULL, 'allow', 'the caller''s own function', 1, 0.004483581999920716, '{"ok": true, "output": "Drawn."}');
INSERT INTO calls VALUES (3, 'jtEbA1sYZ', 'Qq1ReGFlg', 1798285883.055765, 'remember', '110a1117c4a369f2', '{"key": "Home city", "value": "Zürich"}', NULL, 'allow', 'default', 1, 0.013852128000053199, '{"ok": true, "output": "Saved."}');
INSERT INTO calls VALUES (4, 'fvd9ZUFO2', 'Qq1ReGFlg', 1798285883.0601954, 'remember', '110a1117c4a369f2', '{"key": "diet", "value": "No nuts"}', NULL, 'allow', 'default', 1, 0.008325103000061063, '{"ok": true, "output": "Saved."}');
INSERT INTO calls VALUES (5, 'uFqlyqqKZ', 'x9ebdYvqa', 1798285883.0809898, 'filler', '8619546bae4207d6', '{"label": "r0"}', NULL, 'allow', 'the caller''s own function', 1, 0.0009920569998485007, '{"ok": true, "output": "r0........................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................"}');
INSERT INTO calls VALUES (6, 'EQCachvwr', 'x9ebdYvqa', 1798285883.0930426, 'filler', '8619546bae4207d6', '{"label": "r1"}', NULL, 'allow', 'the caller''s own function', 1, 0.0009972560001187958, '{"ok": true, "output": "r1........................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................"}');
INSERT INTO calls VALUES (7, 'A1BOPuhRk', 'x9ebdYvqa', 1798285883.1052413, 'filler', '8619546bae4207d6', '{"label": "r2"}', NULL, 'allow', 'the caller''s own function', 1, 0.0030314939999698254, '{"ok": true, "output": "r2........................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................"}');
INSERT INTO calls VALUES (8, '8l6Eyy8qI', 'x9ebdYvqa', 1798285883.1175435, 'filler', '8619546bae4207d6', '{"label": "r3"}', NULL, 'allow', 'the caller''s own function', 1, 0.0013983080000343762, '{"ok": true, "output": "r3........................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................"}');
INSERT INTO calls VALUES (9, 'n38PZfxMc', 'x9ebdYvqa', 1798285883.1275582, 'filler', '8619546bae4207d6', '{"label": "r4"}', NULL, 'allow', 'the caller''s own function', 1, 0.0015325280000979546, '{"ok": true, "output": "r4........................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................"}');
INSERT INTO calls VALUES (10, 'eBr8RNxkH', 'x9ebdYvqa', 1798285883.1378107, 'filler', '8619546bae4207d6', '{"label": "r5"}', NULL, 'allow', 'the caller''s own function', 1, 0.002797295999926064, '{"ok": true, "output": "r5........................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................"}');
INSERT INTO calls VALUES (11, 'U85MrRn7z', 'x9ebdYvqa', 1798285883.1502354, 'filler', '8619546bae4207d6', '{"label": "last"}', NULL, 'allow', 'the caller''s own function', 1, 0.002435258000105023, '{"ok": true, "output": "last........................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................................"}');
INSERT INTO calls VALUES (12, 'C3mCA9Zwp', 'Nllgo5EJx', 1798285883.1825583, 'headlines', '2e9cd14b0ad1f5d2', '{}', NULL, 'allow', 'the caller''s own function', 1, 0.0016087310000330035, '{"ok": true, "output": "Rain tomorrow."}');
INSERT INTO calls VALUES (13, 'eqsuARX9u', 'Nllgo5EJx', 1798285883.1892998, 'write_file', '1866e2574a60c81c', '{"path": "news.txt", "content": "Rain."}', NULL, 'deny', 'user', 0, 0.0, '{"ok": false, "error": "The user denied this call. Not there."}');
INSERT INTO calls VALUES (14, 'busGqqccp', 'xzaC8sO85', 1798285883.2253633, 'write_file', '1866e2574a60c81c', '{"path": "todo.txt", "content": "Tidy up\n"}', NULL, 'allow', 'user', 1, 0.009462041000006138, '{"ok": true, "output": "Wrote todo.txt"}');
INSERT INTO calls VALUES (15, 'fNom11eU2', 'xzaC8sO85', 1798285883.245858, 'edit_file', 'a67916789006c4b6', '{"path": "notes.txt", "before": "teh", "after": "the"}', NULL, 'allow', 'approved for this chat: writing @ROOT@/work/**', 1, 0.16367839100007586, '{"ok": true, "output": "Edited notes.txt"}');
INSERT INTO calls VALUES (16, 'mfJz99jxZ', 'xzaC8sO85', 1798285883.4191418, 'write_file', '1866e2574a60c81c', '{"path": "out/summary.txt", "content": "A summary.\n"}', NULL, 'allow', 'approved for this chat: writing @ROOT@/work/**', 1, 0.004763226000022769, '{"ok": true, "output": "Wrote out/summary.txt"}');
INSERT INTO calls VALUES (17, 'fKpfdNLi5', 'xzaC8sO85', 1798285883.4268887, 'run_command', 'e8542000a4082056', '{"name": "rm", "arguments": ["old.txt"]}', NULL, 'allow', 'user', 1, 0.04757668299998841, '{"ok": true, "output": "Done, with no output."}');
INSERT INTO calls VALUES (18, 'aixg4VcyB', 's6PoZjSJh', 1798285887.0113194, 'greet', 'f1cecf3104984eac', '{"name": "Ada"}', NULL, 'allow', '--yes', 1, 0.0020476619999953982, '{"ok": true, "output": "Hello, Ada!"}');
CREATE INDEX calls_by_id ON calls (chat, id);
CREATE TABLE memories (
    number INTEGER PRIMARY KEY,
    folded TEXT NOT NULL UNIQUE,  -- the key as it is compared
    key TEXT NOT NULL,
    value TEXT NOT NULL
);
INSERT INTO memories VALUES (1, 'home city', 'Home city', 'Zürich');
INSERT INTO memories VALUES (2, 'diet', 'diet', 'No nuts');
PRAGMA user_version = 1;
COMMIT;
