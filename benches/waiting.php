<?php

declare(strict_types=1);

use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;

// `queen:waiting` on a million jobs, of which every second one is the flood, beside `queen:queues`, which only counts
// them. A worker takes jobs from the same queue meanwhile, and its pace is set against the pace that it has alone.

require __DIR__ . '/../tests/e2e/bootstrap.php';

$redis = static fn(string ...$command): string => Process::run([
    'redis-cli',
    '-p',
    Services::redisPort(),
    ...$command,
])->output();

foreach (['Redis', 'PostgreSQL'] as $server) {
    $app = new App($server === 'Redis' ? Services::redisQueueEnv() : []);
    if ($server === 'PostgreSQL') {
        $app->env(['SHARED_DB_URL' => Services::historyEnv('postgres')['SHARED_DB_URL'], 'DB_CONNECTION' => 'shared']);
        array_map(unlink(...), glob("{$app->path}/database/migrations/*"));
        array_map($app->artisan(...), ['make:queue-table', 'make:cache-table', 'migrate']);
    }
    $app->run(<<<'PHP'
        $kinds = array_map(function ($job) {
            Queue::push($job);
            return preg_replace('/"uuid":"[^"]{8}/', '"uuid":"NUMBER', tap(Queue::pop())->delete()->getRawBody());
        }, [new App\Acting\Deliver(1, null, milliseconds: 2), new App\Acting\Refund(1, null, milliseconds: 2)]);
        for ($from = 10_000_000; $from < 11_000_000; $from += 2000) {
            Queue::getDefaultDriver() === 'redis'
                ? app('redis')->rpush('queues:default', ...array_map(fn ($n) => str_replace('NUMBER', $n, $kinds[$n % 2]), range($from, $from + 1999)))
                : DB::statement("insert into jobs (queue, payload, attempts, available_at, created_at)
                    select 'default', replace(case n % 2 when 0 then ? else ? end, 'NUMBER', n::text), 0, 0, 0 from generate_series({$from}, {$from} + 1999) n", $kinds);
        }
        App\Acting\Stuck::dispatch('last');
        DB::statement('analyze')
        PHP);
    $ran = static fn(): int => strlen($app->read('storage/ran')) / 2;
    $app->start('queue:work', '--quiet');
    sleep(2);
    [$before] = [$ran(), sleep(5)];
    $alone = ($ran() - $before) / 5;

    printf("%-34s%10s%12s%16s%20s\n", $server, 'seconds', 'peak MB', "worker's pace", 'longest calls, ms');
    $app->write(
        'routes/console.php',
        '<?php app()->terminating(fn () => file_put_contents(storage_path("peak"), getrusage()["ru_maxrss"]));',
    );
    foreach ([
        'queen:queues' => ['queen:queues'],
        'The first page' => ['queen:waiting', 'default'],
        'A search by tag' => ['queen:waiting', 'default', '--tag=way:last'],
        'Holding 500,000, with its preview' => ['queen:waiting', 'default', '--class=Refund', '--hold', '--force'],
    ] as $what => $command) {
        $redis('config', 'set', 'slowlog-log-slower-than', '2000', 'slowlog-max-len', '100000');
        $redis('slowlog', 'reset');
        [$before, $began] = [$ran(), hrtime(true)];
        $app->start(...$command)->wait(900)->succeeded();
        $seconds = (hrtime(true) - $began) / 1e9;
        $pace = (($ran() - $before) / $seconds) / $alone;
        $calls = collect(json_decode($redis('--json', 'slowlog', 'get', '-1'), true))->pluck(2)->sortDesc()->take(3);
        $longest = $calls->map(static fn(int $us): string => sprintf('%.1f', $us / 1000))->join(', ');
        printf(
            "  %-32s%10.2f%12d%15d%%%20s\n",
            $what,
            $seconds,
            (int) $app->read('storage/peak') / 1024,
            100 * $pace,
            $longest ?: 'under 2',
        );
    }
    Process::killAll();
    $app->run('Queue::clear("default"); Queue::clear("default:queen-held")');
}
