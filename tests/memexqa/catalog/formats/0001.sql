BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE changes (
	sequence INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	item_id INTEGER NOT NULL, 
	CONSTRAINT fk_changes_item_id FOREIGN KEY(item_id) REFERENCES items (id), 
	CONSTRAINT uq_changes_item_id UNIQUE (item_id)
);
INSERT INTO "changes" VALUES(2,2);
INSERT INTO "changes" VALUES(5,5);
INSERT INTO "changes" VALUES(7,3);
INSERT INTO "changes" VALUES(8,1);
INSERT INTO "changes" VALUES(9,4);
INSERT INTO "changes" VALUES(10,6);
CREATE TABLE contents (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	hash VARCHAR(64) NOT NULL, 
	item_id INTEGER, 
	version TEXT, 
	facts TEXT, 
	content_identifier TEXT, 
	left_path BLOB, 
	left_at DATETIME, 
	CONSTRAINT fk_contents_item_id FOREIGN KEY(item_id) REFERENCES items (id), 
	CONSTRAINT uq_contents_hash UNIQUE (hash)
);
INSERT INTO "contents" VALUES(1,'8175a5221a22531882293242c8b4685bf10af88a557241202d011bf6efcadef6',1,'1/colours','{"kind":"photo","media_type":"image/x-dcraw","width":320,"height":240,"claims":{"stamps":[{"source":"exif","time":"2020-05-06T10:00:00","utc":false,"offset_minutes":null}],"position":null,"title":null,"description":null,"tags":[],"people":[],"favourite":false},"raw":true,"duration_seconds":null,"camera":"Example One","subsecond":null,"content_identifier":null,"fingerprint":"ffffff888888888888888888888888888888888888888888888888888888888888888"}',NULL,X'2F7372762F666F726D61742F70686F746F732F73747261792E646E67','2027-01-02 10:08:53.888687');
INSERT INTO "contents" VALUES(2,'9271b22812c5ff2c705c8c496e4963930c4b91dfc741bc89f0cf9bddb989a166',2,'1/colours','{"kind":"photo","media_type":"image/jpeg","width":320,"height":240,"claims":{"stamps":[{"source":"exif","time":"2021-01-02T10:00:00","utc":false,"offset_minutes":null}],"position":null,"title":null,"description":null,"tags":[],"people":[],"favourite":false},"raw":false,"duration_seconds":null,"camera":null,"subsecond":null,"content_identifier":null,"fingerprint":"1e3bdd888888888888888888888888888888888888888888888888888888888888888"}',NULL,NULL,NULL);
INSERT INTO "contents" VALUES(3,'c884ae8336facdf9b957fd7f78451ea7d4e7638d8c62f86e7b63afabff081dc0',3,'1/colours','{"kind":"photo","media_type":"image/jpeg","width":320,"height":240,"claims":{"stamps":[{"source":"exif","time":"2022-01-02T10:00:00","utc":false,"offset_minutes":null}],"position":null,"title":null,"description":null,"tags":[],"people":[],"favourite":false},"raw":false,"duration_seconds":null,"camera":null,"subsecond":null,"content_identifier":null,"fingerprint":"1ea03c888888888888888888888888888888888888888888888888888888888888888"}',NULL,NULL,NULL);
INSERT INTO "contents" VALUES(4,'cc5c5024bb430353cf658fd46ea830785fb1822020fcd34cef1373e977479e63',1,'1/colours','{"kind":"photo","media_type":"image/jpeg","width":320,"height":240,"claims":{"stamps":[{"source":"exif","time":"2020-05-06T10:00:00","utc":false,"offset_minutes":null}],"position":[38.72,-9.139999999999999],"title":null,"description":null,"tags":[],"people":["Maya"],"favourite":false},"raw":false,"duration_seconds":null,"camera":null,"subsecond":null,"content_identifier":null,"fingerprint":"dc1e20888888888888888888888888888888888888888888888888888888888888888"}',NULL,NULL,NULL);
INSERT INTO "contents" VALUES(5,'f4e509538c996a192297e20cd99572b8e4f877ac96a42ca31ea7901afec81f5d',5,'1/colours','{"kind":"video","media_type":"video/mp4","width":320,"height":240,"claims":{"stamps":[{"source":"video","time":"2020-05-06T10:00:00","utc":true,"offset_minutes":null}],"position":null,"title":null,"description":null,"tags":[],"people":[],"favourite":false},"raw":false,"duration_seconds":1.0,"camera":null,"subsecond":null,"content_identifier":null,"fingerprint":"ffffff888888888888888888888888888888888888888888888888888888888888888"}',NULL,NULL,NULL);
INSERT INTO "contents" VALUES(6,'a8a3490293c527ac1bf5036dd067b4cda821cadf8924a2209d6e3f9b4c2e2cd0',6,'1/colours','{"kind":"photo","media_type":"image/jpeg","width":320,"height":240,"claims":{"stamps":[{"source":"exif","time":"2020-05-06T10:00:00","utc":false,"offset_minutes":null}],"position":null,"title":null,"description":null,"tags":[],"people":[],"favourite":false},"raw":false,"duration_seconds":null,"camera":null,"subsecond":null,"content_identifier":null,"fingerprint":"f0db28888888888888888888888888888888888888888888888888888888888888888"}',NULL,NULL,NULL);
CREATE TABLE conversations (
	id VARCHAR(32) NOT NULL, 
	started_at DATETIME NOT NULL, 
	CONSTRAINT pk_conversations PRIMARY KEY (id)
);
INSERT INTO "conversations" VALUES('970167296901ee652226e82d','2027-01-02 10:08:56.139515');
CREATE TABLE corrections (
	item_id INTEGER NOT NULL, 
	field TEXT NOT NULL, 
	value TEXT NOT NULL, 
	made_at DATETIME NOT NULL, 
	CONSTRAINT pk_corrections PRIMARY KEY (item_id, field), 
	CONSTRAINT fk_corrections_item_id FOREIGN KEY(item_id) REFERENCES items (id)
);
INSERT INTO "corrections" VALUES(4,'description','"mine"','2027-01-02 10:08:53.836971');
INSERT INTO "corrections" VALUES(4,'taken_at','"2019-04-12T12:00:00"','2027-01-02 10:08:53.837518');
INSERT INTO "corrections" VALUES(4,'place','{"latitude": 41.1485, "longitude": -8.61097, "named": {"city": "Porto", "region": "Porto", "country": "Portugal", "country_code": "PT"}}','2027-01-02 10:08:53.838008');
INSERT INTO "corrections" VALUES(3,'hidden','true','2027-01-02 10:08:53.858306');
INSERT INTO "corrections" VALUES(1,'description','"mine"','2027-01-02 10:08:53.836971');
INSERT INTO "corrections" VALUES(1,'taken_at','"2019-04-12T12:00:00"','2027-01-02 10:08:53.837518');
INSERT INTO "corrections" VALUES(1,'place','{"latitude": 41.1485, "longitude": -8.61097, "named": {"city": "Porto", "region": "Porto", "country": "Portugal", "country_code": "PT"}}','2027-01-02 10:08:53.838008');
CREATE TABLE detections (
	hash VARCHAR(64) NOT NULL, 
	modality TEXT NOT NULL, 
	model TEXT NOT NULL, 
	background BLOB NOT NULL, 
	scores TEXT NOT NULL, 
	CONSTRAINT pk_detections PRIMARY KEY (hash, modality), 
	CONSTRAINT fk_detections_hash FOREIGN KEY(hash) REFERENCES contents (hash)
);
INSERT INTO "detections" VALUES('8175a5221a22531882293242c8b4685bf10af88a557241202d011bf6efcadef6','visual','colours',X'874D874D874D874D874D874D874D874D874D874D874D874D874D874D874D874D874D','{"white wall":0.9893}');
INSERT INTO "detections" VALUES('9271b22812c5ff2c705c8c496e4963930c4b91dfc741bc89f0cf9bddb989a166','visual','colours',X'874D874D874D874D874D874D874D874D874D874D874D874D874D874D874D874D874D','{"blue wall":0.9893}');
INSERT INTO "detections" VALUES('c884ae8336facdf9b957fd7f78451ea7d4e7638d8c62f86e7b63afabff081dc0','visual','colours',X'874D874D874D874D874D874D874D874D874D874D874D874D874D874D874D874D874D','{"green wall":0.9893}');
INSERT INTO "detections" VALUES('cc5c5024bb430353cf658fd46ea830785fb1822020fcd34cef1373e977479e63','visual','colours',X'134E134E134E134E134E134E134E134E134E134E134E134E134E134E134E134E134E','{"fruit":0.9809,"red wall":0.952,"apple":0.952}');
INSERT INTO "detections" VALUES('f4e509538c996a192297e20cd99572b8e4f877ac96a42ca31ea7901afec81f5d','visual','colours',X'874D874D874D874D874D874D874D874D874D874D874D874D874D874D874D874D874D','{"white wall":0.9893}');
INSERT INTO "detections" VALUES('a8a3490293c527ac1bf5036dd067b4cda821cadf8924a2209d6e3f9b4c2e2cd0','visual','colours',X'DF4DDF4DDF4DDF4DDF4DDF4DDF4DDF4DDF4DDF4DDF4DDF4DDF4DDF4DDF4DDF4DDF4D','{"yellow wall":0.9722,"fruit":0.9722,"banana":0.9722}');
CREATE TABLE directories (
	id INTEGER NOT NULL, 
	path BLOB NOT NULL, 
	parent BLOB NOT NULL, 
	neighbourhood BLOB NOT NULL, 
	signature BIGINT, 
	mount BOOLEAN NOT NULL, 
	online BOOLEAN NOT NULL, 
	problem TEXT, 
	reattach BOOLEAN NOT NULL, 
	CONSTRAINT pk_directories PRIMARY KEY (id), 
	CONSTRAINT uq_directories_path UNIQUE (path)
);
INSERT INTO "directories" VALUES(1,X'2F7372762F666F726D61742F70686F746F73',X'2F7372762F666F726D6174',X'69636C6F75643A2F7372762F666F726D6174',6325236372102123390,0,1,NULL,0);
INSERT INTO "directories" VALUES(2,X'2F7372762F666F726D61742F70686F746F732F4C6973626F6E2074726970',X'2F7372762F666F726D61742F70686F746F73',X'2F7372762F666F726D61742F70686F746F732F4C6973626F6E2074726970',3859415719599642637,0,1,NULL,0);
INSERT INTO "directories" VALUES(3,X'2F7372762F666F726D61742F6C6962726172792F75706C6F616473',X'2F7372762F666F726D61742F6C696272617279',X'2F7372762F666F726D61742F6C6962726172792F75706C6F616473',7905276729410105915,0,1,NULL,0);
INSERT INTO "directories" VALUES(4,X'2F7372762F666F726D61742F6C6962726172792F75706C6F6164732F313638',X'2F7372762F666F726D61742F6C6962726172792F75706C6F616473',X'2F7372762F666F726D61742F6C6962726172792F75706C6F6164732F313638',7905276729410105915,0,1,NULL,0);
INSERT INTO "directories" VALUES(5,X'2F7372762F666F726D61742F6C6962726172792F75706C6F6164732F3136382F373731303932353334373333393136383031333332343833',X'2F7372762F666F726D61742F6C6962726172792F75706C6F6164732F313638',X'2F7372762F666F726D61742F6C6962726172792F75706C6F6164732F3136382F373731303932353334373333393136383031333332343833',5848457589916347633,0,1,NULL,0);
CREATE TABLE embeddings (
	hash VARCHAR(64) NOT NULL, 
	part TEXT NOT NULL, 
	model TEXT NOT NULL, 
	vectors BLOB NOT NULL, 
	CONSTRAINT pk_embeddings PRIMARY KEY (hash, part, model), 
	CONSTRAINT fk_embeddings_hash FOREIGN KEY(hash) REFERENCES contents (hash)
);
INSERT INTO "embeddings" VALUES('8175a5221a22531882293242c8b4685bf10af88a557241202d011bf6efcadef6','whole','colours',X'E81F000000001900007F0000000000000000');
INSERT INTO "embeddings" VALUES('8175a5221a22531882293242c8b4685bf10af88a557241202d011bf6efcadef6','regions','colours',X'3E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F888888');
INSERT INTO "embeddings" VALUES('9271b22812c5ff2c705c8c496e4963930c4b91dfc741bc89f0cf9bddb989a166','whole','colours',X'E81F000019000000007F0000000000000000');
INSERT INTO "embeddings" VALUES('9271b22812c5ff2c705c8c496e4963930c4b91dfc741bc89f0cf9bddb989a166','regions','colours',X'3E0C88888F88888888883E0C88888F88888888883E0C88888F88888888883E0C88888F88888888883E0C88888F88888888883E0C88888F88888888883E0C88888F88888888883E0C88888F88888888883E0C88888F88888888883E0C88888F88888888883E0C88888F88888888883E0C88888F88888888883E0C88888F88888888883E0C88888F88888888883E0C88888F88888888883E0C88888F8888888888');
INSERT INTO "embeddings" VALUES('c884ae8336facdf9b957fd7f78451ea7d4e7638d8c62f86e7b63afabff081dc0','whole','colours',X'E81F001900000000007F0000000000000000');
INSERT INTO "embeddings" VALUES('c884ae8336facdf9b957fd7f78451ea7d4e7638d8c62f86e7b63afabff081dc0','regions','colours',X'3E0C888F8888888888883E0C888F8888888888883E0C888F8888888888883E0C888F8888888888883E0C888F8888888888883E0C888F8888888888883E0C888F8888888888883E0C888F8888888888883E0C888F8888888888883E0C888F8888888888883E0C888F8888888888883E0C888F8888888888883E0C888F8888888888883E0C888F8888888888883E0C888F8888888888883E0C888F888888888888');
INSERT INTO "embeddings" VALUES('cc5c5024bb430353cf658fd46ea830785fb1822020fcd34cef1373e977479e63','whole','colours',X'E81F190000000000007F0000000000000000');
INSERT INTO "embeddings" VALUES('cc5c5024bb430353cf658fd46ea830785fb1822020fcd34cef1373e977479e63','regions','colours',X'3E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F88888888888888');
INSERT INTO "embeddings" VALUES('f4e509538c996a192297e20cd99572b8e4f877ac96a42ca31ea7901afec81f5d','whole','colours',X'E81F000000001900007F0000000000000000');
INSERT INTO "embeddings" VALUES('f4e509538c996a192297e20cd99572b8e4f877ac96a42ca31ea7901afec81f5d','regions','colours',X'3E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F8888883E0C888888888F888888');
INSERT INTO "embeddings" VALUES('a8a3490293c527ac1bf5036dd067b4cda821cadf8924a2209d6e3f9b4c2e2cd0','whole','colours',X'E81F000000190000007F0000000000000000');
INSERT INTO "embeddings" VALUES('a8a3490293c527ac1bf5036dd067b4cda821cadf8924a2209d6e3f9b4c2e2cd0','regions','colours',X'3E0C8888888F888888883E0C8888888F888888883E0C8888888F888888883E0C8888888F888888883E0C8888888F888888883E0C8888888F888888883E0C8888888F888888883E0C8888888F888888883E0C8888888F888888883E0C8888888F888888883E0C8888888F888888883E0C8888888F888888883E0C8888888F888888883E0C8888888F888888883E0C8888888F888888883E0C8888888F88888888');
CREATE TABLE examples (
	concept TEXT NOT NULL, 
	hash VARCHAR(64) NOT NULL, 
	path BLOB NOT NULL, 
	whole BLOB NOT NULL, 
	regions BLOB NOT NULL, 
	CONSTRAINT pk_examples PRIMARY KEY (concept, hash), 
	CONSTRAINT fk_examples_concept FOREIGN KEY(concept) REFERENCES lessons (concept) ON DELETE CASCADE
);
INSERT INTO "examples" VALUES('biscuit','cc5c5024bb430353cf658fd46ea830785fb1822020fcd34cef1373e977479e63',X'2F7372762F666F726D61742F70686F746F732F4C6973626F6E20747269702F7265642E6A7067',X'E81F190000000000007F0000000000000000',X'3E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F888888888888883E0C8F88888888888888');
CREATE TABLE files (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	directory_id INTEGER NOT NULL, 
	name BLOB NOT NULL, 
	size BIGINT NOT NULL, 
	modified_ns BIGINT NOT NULL, 
	changed_ns BIGINT NOT NULL, 
	is_sidecar BOOLEAN NOT NULL, 
	state TEXT NOT NULL, 
	priority BIGINT NOT NULL, 
	problem TEXT, 
	hash VARCHAR(64), 
	next_hash VARCHAR(64), 
	shot_key BLOB, 
	outside TEXT, 
	sidecar TEXT, 
	CONSTRAINT fk_files_directory_id FOREIGN KEY(directory_id) REFERENCES directories (id), 
	CONSTRAINT uq_files_directory_id_name UNIQUE (directory_id, name)
);
INSERT INTO "files" VALUES(1,1,X'656D7074792E6A7067',0,1798884531531397414,1798884531531397414,0,'broken',1798884531531397,'The file is empty.',NULL,NULL,X'656D707479',NULL,NULL);
INSERT INTO "files" VALUES(2,1,X'636C69702E6D7034',1807,1798884531525936061,1798884531525936061,0,'read',1798884531525936,NULL,'f4e509538c996a192297e20cd99572b8e4f877ac96a42ca31ea7901afec81f5d',NULL,X'636C6970',NULL,NULL);
INSERT INTO "files" VALUES(3,1,X'677265656E2E6A7067',1902,1798884531394305427,1798884531394305427,0,'read',1798884531394305,NULL,'c884ae8336facdf9b957fd7f78451ea7d4e7638d8c62f86e7b63afabff081dc0',NULL,X'677265656E',NULL,NULL);
INSERT INTO "files" VALUES(4,1,X'626C75652E6A7067',1903,1798884531393863049,1798884531393863049,0,'read',1798884531393863,NULL,'9271b22812c5ff2c705c8c496e4963930c4b91dfc741bc89f0cf9bddb989a166',NULL,X'626C7565',NULL,NULL);
INSERT INTO "files" VALUES(6,2,X'6D657461646174612E6A736F6E',46,1798884531531397414,1798884531531397414,1,'read',1798884531531397,NULL,NULL,NULL,NULL,NULL,'{"kind":"takeout_album","entries":[],"album":{"title":"Portugal","description":"Spring","location":null}}');
INSERT INTO "files" VALUES(7,2,X'7265642E6A70672E6A736F6E',86,1798884531531333574,1798884531531333574,1,'read',1798884531531333,NULL,NULL,NULL,NULL,NULL,'{"kind":"takeout","entries":[{"name":"red.jpg","claims":{"stamps":[{"source":"takeout","time":"2020-05-06T10:00:00","utc":true,"offset_minutes":null}],"position":null,"title":null,"description":null,"tags":[],"people":[],"favourite":true},"fallback_position":null,"left_out":false}],"album":null}');
INSERT INTO "files" VALUES(8,2,X'7265642E786D70',615,1798884531531172503,1798884531531172503,1,'read',1798884531531172,NULL,NULL,NULL,NULL,NULL,'{"kind":"xmp","entries":[{"name":"","claims":{"stamps":[],"position":null,"title":"Tram","description":null,"tags":["été"],"people":[],"favourite":false},"fallback_position":null,"left_out":false}],"album":null}');
INSERT INTO "files" VALUES(9,2,X'7265642E6A7067',2612,1798884531376037508,1798884531376037508,0,'read',1798884531376037,NULL,'cc5c5024bb430353cf658fd46ea830785fb1822020fcd34cef1373e977479e63',NULL,X'726564','{"xmp":{"stamps":[],"position":null,"title":"Tram","description":null,"tags":["été"],"people":[],"favourite":false},"export":{"stamps":[{"source":"takeout","time":"2020-05-06T10:00:00","utc":true,"offset_minutes":null}],"position":null,"title":null,"description":null,"tags":[],"people":[],"favourite":true},"fallback_position":null,"albums":[{"title":"Portugal","description":"Spring","location":null}],"left_out":false}',NULL);
INSERT INTO "files" VALUES(10,2,X'7265642E646E67',153858,1798884531392901889,1798884533861936075,0,'read',1798884531392901,NULL,'8175a5221a22531882293242c8b4685bf10af88a557241202d011bf6efcadef6',NULL,X'726564','{"xmp":{"stamps":[],"position":null,"title":"Tram","description":null,"tags":["été"],"people":[],"favourite":false},"export":null,"fallback_position":null,"albums":[{"title":"Portugal","description":"Spring","location":null}],"left_out":false}',NULL);
INSERT INTO "files" VALUES(11,5,X'73656E742E6A7067',1903,1798884535438653071,1798884535438653071,0,'read',4613484902962826557,NULL,'a8a3490293c527ac1bf5036dd067b4cda821cadf8924a2209d6e3f9b4c2e2cd0',NULL,X'73656E74',NULL,NULL);
CREATE TABLE folders (
	path BLOB NOT NULL, 
	CONSTRAINT pk_folders PRIMARY KEY (path)
);
INSERT INTO "folders" VALUES(X'2F7372762F666F726D61742F70686F746F73');
INSERT INTO "folders" VALUES(X'2F7372762F666F726D61742F6C6962726172792F75706C6F616473');
CREATE TABLE homes (
	since DATE NOT NULL, 
	city TEXT NOT NULL, 
	country TEXT NOT NULL, 
	latitude FLOAT NOT NULL, 
	longitude FLOAT NOT NULL, 
	CONSTRAINT pk_homes PRIMARY KEY (since)
);
INSERT INTO "homes" VALUES('2015-01-01','Leeds','United Kingdom',53.79648,-1.54785);
CREATE TABLE items (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	uid VARCHAR(32) NOT NULL, 
	merged_into INTEGER, 
	CONSTRAINT fk_items_merged_into FOREIGN KEY(merged_into) REFERENCES items (id), 
	CONSTRAINT uq_items_uid UNIQUE (uid)
);
INSERT INTO "items" VALUES(1,'3ee2c3d696efe3c7e68f44bd',NULL);
INSERT INTO "items" VALUES(2,'f195dc868643a7b415cba993',NULL);
INSERT INTO "items" VALUES(3,'ae7fa46ab83b786737583578',NULL);
INSERT INTO "items" VALUES(4,'bb69c519881f3b6dbf3a0d0b',1);
INSERT INTO "items" VALUES(5,'3fd455eb19f2148ffd21d287',NULL);
INSERT INTO "items" VALUES(6,'43cf26617008ed85448e8069',NULL);
CREATE TABLE jobs (
	hash VARCHAR(64) NOT NULL, 
	stage TEXT NOT NULL, 
	version TEXT NOT NULL, 
	attempts INTEGER NOT NULL, 
	priority BIGINT NOT NULL, 
	CONSTRAINT pk_jobs PRIMARY KEY (hash, stage)
);
INSERT INTO "jobs" VALUES('cc5c5024bb430353cf658fd46ea830785fb1822020fcd34cef1373e977479e63','assemble','',0,0);
CREATE TABLE labels (
	item_id INTEGER NOT NULL, 
	field TEXT NOT NULL, 
	name TEXT NOT NULL, 
	CONSTRAINT pk_labels PRIMARY KEY (item_id, field, name), 
	CONSTRAINT fk_labels_item_id FOREIGN KEY(item_id) REFERENCES listings (item_id) ON DELETE CASCADE
);
INSERT INTO "labels" VALUES(2,'folder','photos');
INSERT INTO "labels" VALUES(5,'folder','photos');
INSERT INTO "labels" VALUES(3,'folder','photos');
INSERT INTO "labels" VALUES(1,'person','Maya');
INSERT INTO "labels" VALUES(1,'album','Portugal');
INSERT INTO "labels" VALUES(1,'folder','photos');
INSERT INTO "labels" VALUES(1,'folder','Lisbon trip');
INSERT INTO "labels" VALUES(6,'folder','771092534733916801332483');
INSERT INTO "labels" VALUES(6,'folder','uploads');
INSERT INTO "labels" VALUES(6,'folder','168');
CREATE TABLE lessons (
	concept TEXT NOT NULL, 
	name TEXT NOT NULL, 
	taught_at DATETIME NOT NULL, 
	model TEXT NOT NULL, 
	detector TEXT NOT NULL, 
	CONSTRAINT pk_lessons PRIMARY KEY (concept)
);
INSERT INTO "lessons" VALUES('biscuit','Biscuit','2027-01-02 10:08:56.044572','colours','{"taught":{"vector":[0.9664724469184875,2.2445402402481406e-14,-0.2212275117635727,4.489080480496281e-14,2.2445402402481406e-14,2.2445402402481406e-14,2.2445402402481406e-14,0.13034379482269287,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0],"cosine_weight":62.85589639306069,"background_weight":0.40133333333333326,"offset":-4.986423492431641},"nudged":null}');
CREATE TABLE listings (
	item_id INTEGER NOT NULL, 
	digest BIGINT NOT NULL, 
	hash VARCHAR(64) NOT NULL, 
	files TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	media_type TEXT NOT NULL, 
	taken_at DATETIME NOT NULL, 
	offset_minutes INTEGER, 
	day DATE NOT NULL, 
	date_source TEXT NOT NULL, 
	latitude FLOAT, 
	longitude FLOAT, 
	city TEXT, 
	region TEXT, 
	country TEXT, 
	country_code VARCHAR(2), 
	width INTEGER NOT NULL, 
	height INTEGER NOT NULL, 
	duration_seconds FLOAT, 
	title TEXT, 
	description TEXT, 
	tags TEXT NOT NULL, 
	people TEXT NOT NULL, 
	albums TEXT NOT NULL, 
	folders TEXT NOT NULL, 
	favourite BOOLEAN NOT NULL, 
	hidden BOOLEAN NOT NULL, 
	CONSTRAINT pk_listings PRIMARY KEY (item_id), 
	CONSTRAINT fk_listings_hash FOREIGN KEY(hash) REFERENCES contents (hash), 
	CONSTRAINT fk_listings_item_id FOREIGN KEY(item_id) REFERENCES items (id)
);
INSERT INTO "listings" VALUES(1,-6292833161755988322,'cc5c5024bb430353cf658fd46ea830785fb1822020fcd34cef1373e977479e63','["/srv/format/photos/Lisbon trip/red.jpg", "/srv/format/photos/Lisbon trip/red.dng"]','photo','image/jpeg','2019-04-12 12:00:00.000000',60,'2019-04-12','owner',41.1485,-8.61097,'Porto','Porto','Portugal','PT',320,240,NULL,'Tram','mine','["été"]','["Maya"]','[{"title":"Portugal","description":"Spring","location":null}]','["photos","Lisbon trip"]',1,0);
INSERT INTO "listings" VALUES(2,2278067504254000947,'9271b22812c5ff2c705c8c496e4963930c4b91dfc741bc89f0cf9bddb989a166','["/srv/format/photos/blue.jpg"]','photo','image/jpeg','2021-01-02 10:00:00.000000',NULL,'2021-01-02','exif',NULL,NULL,NULL,NULL,NULL,NULL,320,240,NULL,NULL,NULL,'[]','[]','[]','["photos"]',0,0);
INSERT INTO "listings" VALUES(3,1818943873717772847,'c884ae8336facdf9b957fd7f78451ea7d4e7638d8c62f86e7b63afabff081dc0','["/srv/format/photos/green.jpg"]','photo','image/jpeg','2022-01-02 10:00:00.000000',NULL,'2022-01-02','exif',NULL,NULL,NULL,NULL,NULL,NULL,320,240,NULL,NULL,NULL,'[]','[]','[]','["photos"]',0,1);
INSERT INTO "listings" VALUES(5,5020408980406319610,'f4e509538c996a192297e20cd99572b8e4f877ac96a42ca31ea7901afec81f5d','["/srv/format/photos/clip.mp4"]','video','video/mp4','2020-05-06 10:00:00.000000',0,'2020-05-06','video',NULL,NULL,NULL,NULL,NULL,NULL,320,240,1.0,NULL,NULL,'[]','[]','[]','["photos"]',0,0);
INSERT INTO "listings" VALUES(6,8253167293923605866,'a8a3490293c527ac1bf5036dd067b4cda821cadf8924a2209d6e3f9b4c2e2cd0','["/srv/format/library/uploads/168/771092534733916801332483/sent.jpg"]','photo','image/jpeg','2020-05-06 10:00:00.000000',NULL,'2020-05-06','exif',NULL,NULL,NULL,NULL,NULL,NULL,320,240,NULL,NULL,NULL,'[]','[]','[]','["uploads","168","771092534733916801332483"]',0,0);
CREATE TABLE refinements (
	concept TEXT NOT NULL, 
	bank TEXT NOT NULL, 
	vector BLOB NOT NULL, 
	CONSTRAINT pk_refinements PRIMARY KEY (concept)
);
INSERT INTO "refinements" VALUES('banana','colours',X'0000000000000000000000000000803F000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
CREATE TABLE rejections (
	concept TEXT NOT NULL, 
	item_id INTEGER NOT NULL, 
	CONSTRAINT pk_rejections PRIMARY KEY (concept, item_id), 
	CONSTRAINT fk_rejections_concept FOREIGN KEY(concept) REFERENCES lessons (concept) ON DELETE CASCADE, 
	CONSTRAINT fk_rejections_item_id FOREIGN KEY(item_id) REFERENCES items (id)
);
INSERT INTO "rejections" VALUES('biscuit',2);
CREATE TABLE scans (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	path BLOB NOT NULL, 
	deep BOOLEAN NOT NULL, 
	urgent BOOLEAN NOT NULL
);
INSERT INTO "scans" VALUES(5,X'2F7372762F666F726D61742F70686F746F73',1,0);
CREATE TABLE settings (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_settings PRIMARY KEY (name)
);
INSERT INTO "settings" VALUES('uploads','"/srv/format/library/uploads"');
INSERT INTO "settings" VALUES('first_pass','1/colours');
INSERT INTO "settings" VALUES('bank','colours');
CREATE TABLE tokens (
	digest VARCHAR(64) NOT NULL, 
	purpose TEXT NOT NULL, 
	name TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_tokens PRIMARY KEY (digest)
);
INSERT INTO "tokens" VALUES('26481424627dc9980cf01a1ee2d85ec94226d227db291836fd407419c82c84df','device','phone','2027-01-02 10:08:56.245691');
CREATE TABLE turns (
	id INTEGER NOT NULL, 
	conversation_id VARCHAR(32) NOT NULL, 
	asked_at DATETIME NOT NULL, 
	question TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	subject TEXT, 
	CONSTRAINT pk_turns PRIMARY KEY (id), 
	CONSTRAINT fk_turns_conversation_id FOREIGN KEY(conversation_id) REFERENCES conversations (id)
);
INSERT INTO "turns" VALUES(1,'970167296901ee652226e82d','2027-01-02 10:08:56.244597','When did I last see Maya?','Your only photo with Maya was taken on 12 April 2019 in Porto, Portugal.','{"type":"AllOf","parts":[{"type":"Labelled","field":"person","label":"Maya","names":["Maya"]},{"type":"During","label":"at that time","first":"2019-04-12","last":"2019-04-12","yearly":null,"weekdays":null,"hours":null}]}');
CREATE INDEX ix_directories_neighbourhood ON directories (neighbourhood);
CREATE INDEX ix_directories_parent ON directories (parent);
CREATE INDEX ix_directories_reattach ON directories (reattach);
CREATE INDEX ix_items_merged_into ON items (merged_into);
CREATE INDEX ix_jobs_stage_priority ON jobs (stage, priority);
CREATE INDEX ix_contents_content_identifier ON contents (content_identifier);
CREATE INDEX ix_contents_item_id ON contents (item_id);
CREATE INDEX ix_contents_left_at ON contents (left_at);
CREATE INDEX ix_contents_left_path ON contents (left_path);
CREATE INDEX ix_files_hash ON files (hash);
CREATE INDEX ix_files_next_hash ON files (next_hash);
CREATE INDEX ix_files_shot_key ON files (shot_key);
CREATE INDEX ix_files_state_is_sidecar_priority ON files (state, is_sidecar, priority);
CREATE INDEX ix_turns_conversation_id ON turns (conversation_id);
CREATE INDEX ix_detections_model ON detections (model);
CREATE INDEX ix_listings_city ON listings (city);
CREATE INDEX ix_listings_country_code ON listings (country_code);
CREATE INDEX ix_listings_day ON listings (day);
CREATE INDEX ix_listings_hidden ON listings (hidden);
CREATE INDEX ix_listings_region ON listings (region);
CREATE INDEX ix_listings_taken_at ON listings (taken_at);
CREATE INDEX ix_labels_field_name_item_id ON labels (field, name, item_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('scans',5);
INSERT INTO "sqlite_sequence" VALUES('files',11);
INSERT INTO "sqlite_sequence" VALUES('contents',6);
INSERT INTO "sqlite_sequence" VALUES('items',6);
INSERT INTO "sqlite_sequence" VALUES('changes',10);
COMMIT;
