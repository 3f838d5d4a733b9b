-- One statement for each data server, run on the Spider server. The names start with shortlink_shard.
CREATE SERVER shortlink_shard1 FOREIGN DATA WRAPPER mysql
    OPTIONS (HOST 'shard1.example', PORT 3306, DATABASE 'shortlink', USER 'shortlink', PASSWORD 'secret');
CREATE SERVER shortlink_shard2 FOREIGN DATA WRAPPER mysql
    OPTIONS (HOST 'shard2.example', PORT 3306, DATABASE 'shortlink', USER 'shortlink', PASSWORD 'secret');
