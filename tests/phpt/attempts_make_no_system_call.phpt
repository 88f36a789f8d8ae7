--TEST--
Successful attempts make no system call on the job's thread, apart from the journal's upkeep
--FILE--
<?php
require __DIR__ . '/native.inc';
$trace = folder() . '/trace';
$php = implode(' ', array_map('escapeshellarg', [PHP_BINARY, '-r', <<<'PHP'
    require $argv[1];
    configure();
    $run = fn () => endJob(beginJob(new PlainJob('{"uuid":"a","job":"Job@handle"}')));
    $run();
    file_exists('/first-attempt');
    for ($job = 0; $job < 20_000; $job++) $run();
    file_exists('/last-attempt');
    PHP, __DIR__ . '/native.inc']));
// Without -f, it follows the job's thread alone.
passthru(sprintf('HAZARD_FOLDER=%s strace -o %s %s', escapeshellarg(folder()), escapeshellarg($trace), $php));
preg_match('~/first-attempt(.*)/last-attempt~s', file_get_contents($trace), $during);
$calls = preg_grep('/^clock_gettime/', explode("\n", $during[1]), PREG_GREP_INVERT);
echo count($calls) < 200 ? "under one in 100 attempts\n" : implode("\n", array_slice($calls, 0, 50));
configure();
showCounts();
?>
--EXPECT--
under one in 100 attempts
Job: 20001 processed, 0 crashed
