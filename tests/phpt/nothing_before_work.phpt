--TEST--
There is no thread, socket or file until a process works, and no thread once it has stopped
--FILE--
<?php
require __DIR__ . '/native.inc';
$sockets = count(openFiles('/^socket:/'));
$show = fn () => printf("%d threads, %d journals\n", count(threads()), count(glob(folder() . '/*/*.journal')));
configure(queenStore(getenv('QUEEN_URL')));
$show();
echo count(openFiles('/^socket:/')) - $sockets, " sockets\n";
queen_monitor_worker_started('{}');
$show();
queen_monitor_worker_stopping(false);
waitUntil(fn () => threads() === []);
showCounts();
$show();
?>
--EXPECT--
0 threads, 0 journals
0 sockets
1 threads, 1 journals
0 threads, 0 journals
