--TEST--
The flush thread takes no signal meant for PHP, and PHP's own mask is as it was
--FILE--
<?php
require __DIR__ . '/native.inc';
$blocked = fn ($task) => hexdec(substr(preg_replace('/.*SigBlk:\s*(\w+).*/s', '$1', file_get_contents("{$task}/status")), -8));
configure();
queen_monitor_worker_started('{}');
// The C library blocks everything until the new thread is running.
waitUntil(fn () => file_exists(folder() . '/monitor.sqlite'));

foreach (['SIGTERM', 'SIGALRM', 'SIGCHLD', 'SIGUSR2', 'SIGSEGV'] as $signal) {
    echo $signal, ($blocked(threads()[0]) >> (constant($signal) - 1)) & 1 ? " blocked\n" : " open\n";
}
echo 'PHP: ', $blocked('/proc/self/task/' . getmypid());
?>
--EXPECT--
SIGTERM blocked
SIGALRM blocked
SIGCHLD blocked
SIGUSR2 blocked
SIGSEGV open
PHP: 0
