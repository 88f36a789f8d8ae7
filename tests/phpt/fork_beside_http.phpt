--TEST--
A job can fork while the flush thread waits for a broker that never answers
--FILE--
<?php
require __DIR__ . '/native.inc';
$silent = stream_socket_server('tcp://127.0.0.1:0');
configure(queenStore('http://' . stream_socket_get_name($silent, false)));
start('Forker');
$request = stream_socket_accept($silent, 60);

$child = inChild(fn () => count(openFiles('/\.journal|sender\.lock/')));
// The flush thread has not given up yet, so the fork did not wait for it.
stream_set_blocking($request, false);
stream_get_contents($request);
var_dump(feof($request));
echo ending($child);
// Or the thread would outlast the stop, and write to a folder that is being deleted.
array_map(fclose(...), [$request, $silent]);
?>
--EXPECT--
bool(false)
exit 0
