<?php

declare(strict_types=1);

// The system calls that monitoring adds on the job's thread of a real worker, as strace sees them.

use Tests\Counting\Jobs;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;

require __DIR__ . '/../tests/e2e/bootstrap.php';

const JOBS = 20_000;

$app = new App([...Services::redisQueueEnv(), 'CACHE_STORE' => 'array']);
// Its marks in the trace leave out starting and stopping.
$class = Jobs::write($app, 'Marking', '$this->with && file_exists("/mark");');

$calls = [];
foreach (['false', 'true'] as $counting) {
    $app->run(
        "Queue::bulk(array_map(fn (\$n) => new {$class}(in_array(\$n, [10, 10 + "
        . JOBS
        . '])), range(0, 10 + '
        . JOBS
        . ')))',
    );
    // Without -f, it follows the job's thread alone.
    $command = [
        'strace',
        '-o',
        'trace',
        PHP_BINARY,
        'artisan',
        'queue:work',
        '--quiet',
        '--stop-when-empty',
        '--sleep=0',
    ];
    $began = time();
    Process::run($command, $app->path, ['QUEEN_JOB_METRICS' => $counting], 900)->succeeded();
    $seconds = time() - $began;
    preg_match_all('/^\w+/m', explode('"/mark"', file_get_contents("{$app->path}/trace"))[1], $names);
    $calls[$counting] = array_count_values($names[0]);
}

printf(
    "System calls added to %s successful attempts, which took %d s under strace (target: none but the journal's upkeep):\n",
    number_format(JOBS),
    $seconds,
);
foreach ($calls['true'] as $name => $count) {
    $added = $count - ($calls['false'][$name] ?? 0);
    $added === 0 || printf("%18s %+d\n", $name, $added);
}
