--TEST--
At exit the last publish is waited for, a hanging one is left behind, and the library stays loaded
--FILE--
<?php
require __DIR__ . '/native.inc';
$store = queenStore(getenv('QUEEN_URL'));
configure($store);
echo ending(inChild(function () {
    queen_monitor_worker_started('{}');
    waitForFirstSend();
    start('Last');
    finish();
})), "\n";
// The next send was 10 s away and the spool is gone, so the count can only have come from the exit itself.
exec('rm -rf ' . escapeshellarg(folder()) . '/spool-*');
showCounts();

$silent = stream_socket_server('tcp://127.0.0.1:0');
configure(queenStore('http://' . stream_socket_get_name($silent, false)));
echo ending(inChild(fn () => start('Hanging'))), "\n";

preg_match('~/\S*queen_monitor\.so~', file_get_contents('/proc/self/maps'), $library);
var_dump(str_contains(shell_exec('readelf -d ' . escapeshellarg($library[0])), 'NODELETE'));
?>
--EXPECT--
exit 0
Last: 1 processed, 0 crashed
exit 0
bool(true)
