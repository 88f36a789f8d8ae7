--TEST--
The flush thread never reads the environment, which PHP's putenv may be changing
--FILE--
<?php
require __DIR__ . '/native.inc';
$spy = folder() . '/spy.so';
passthru(sprintf('cc -shared -fPIC -o %s %s', escapeshellarg($spy), escapeshellarg(__DIR__ . '/getenv_spy.c')));
$redis = ['driver' => 'redis', 'host' => 'localhost', 'port' => (int) getenv('REDIS_PORT'), 'prefix' => uniqid('test-')];
$queen = str_replace('127.0.0.1', 'localhost', getenv('QUEEN_URL'));
$closed = stream_socket_get_name(stream_socket_server('tcp://127.0.0.1:0'), false);
$stores = [
    'sqlite' => null,
    'queen' => queenStore($queen),
    'queen, TLS' => queenStore(str_replace('http:', 'https:', $queen)),
    'redis' => $redis,
    'redis, TLS' => ['tls' => new stdClass(), 'port' => (int) explode(':', $closed)[1]] + $redis,
];
$work = 'require $argv[1]; configure(json_decode($argv[2], true)); start("Job"); finish(); queen_monitor_worker_stopping(true);';
foreach ($stores as $name => $store) {
    echo "{$name}\n";
    $store = str_replace('"tls":{}', '"tls":{"ca_file":null}', json_encode($store));
    passthru("LD_PRELOAD={$spy} " . implode(' ', array_map('escapeshellarg', [PHP_BINARY, '-r', $work, __DIR__ . '/native.inc', $store])));
}
?>
--EXPECT--
sqlite
queen
queen, TLS
redis
redis, TLS
