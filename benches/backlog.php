<?php

declare(strict_types=1);

// `queen:backlog` on a million jobs of four classes, which come in bursts of any length, beside `queen:queues`, which
// only counts them. Then the time to drain that it gives under steady load, beside the time that it really takes.

use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;

require __DIR__ . '/../tests/e2e/bootstrap.php';

const JOBS = 1_000_000;

function seconds(App $app, string $command, mixed &$answer): float
{
    $started = hrtime(true);
    $answer = $app->json($command);

    return (hrtime(true) - $started) / 1e9;
}

$redis = static fn(string ...$command): string => Process::run([
    'redis-cli',
    '-p',
    Services::redisPort(),
    ...$command,
])->output();

printf(
    "%-12s%14s%16s%16s%20s\n",
    'Median of 5',
    'queen:backlog',
    'queen:queues',
    'worst share off',
    'longest calls, ms',
);
foreach (['Redis', 'SQLite', 'PostgreSQL'] as $server) {
    $app = new App($server === 'Redis' ? Services::redisQueueEnv() : []);
    if ($server === 'PostgreSQL') {
        $app->env(['SHARED_DB_URL' => Services::historyEnv('postgres')['SHARED_DB_URL'], 'DB_CONNECTION' => 'shared']);
        array_map(unlink(...), glob("{$app->path}/database/migrations/*"));
        array_map($app->artisan(...), ['make:queue-table', 'make:cache-table', 'migrate']);
    }
    $truth = $app->run('
        $payloads = collect(["Deliver", "Refund", "Sealed", "Exclusive"])->mapWithKeys(function ($name) {
            Queue::push(new ($class = "App\\\\Acting\\\\{$name}"));
            return [$class => tap(Queue::pop())->delete()->getRawBody()];
        })->all();
        mt_srand(14);
        for ($truth = [], $left = ' . JOBS . '; $left > 0; $left -= $burst) {
            [$class, $burst] = [array_keys($payloads)[min(3, mt_rand(0, 3 + 3 * (int) ($left < 300_000)))], min($left, 2 ** mt_rand(3, 12))];
            $truth[$class] = ($truth[$class] ?? 0) + $burst;
            Queue::getDefaultDriver() === "redis"
                ? app("redis")->rpush("queues:default", ...array_fill(0, $burst, $payloads[$class]))
                : DB::statement("with recursive copies (n) as (select 1 union all select n + 1 from copies where n < {$burst})
                    insert into jobs (queue, payload, attempts, available_at, created_at) select ?, ?, 0, 0, 0 from copies", ["default", $payloads[$class]]);
        }
        DB::statement("analyze");
        return $truth');
    $redis('config', 'set', 'slowlog-log-slower-than', '200');
    $redis('config', 'set', 'slowlog-max-len', '100000');
    $redis('slowlog', 'reset');
    [$ours, $counting, $off] = [[], [], 0];
    foreach (range(1, 5) as $_) {
        $counting[] = seconds($app, 'queen:queues', $answer);
        $ours[] = seconds($app, 'queen:backlog', $answer);
        foreach (array_column($answer['classes'], 'jobs', 'class') as $class => $jobs) {
            $off = max($off, (100 * abs($jobs - $truth[$class])) / JOBS);
        }
    }
    $calls = collect(json_decode($redis('--json', 'slowlog', 'get', '-1'), true))->pluck(2)->sortDesc()->take(3);
    $blocked = $server === 'Redis'
        ? $calls->map(static fn(int $us): string => sprintf('%.1f', $us / 1000))->join(', ')
        : 'takes no lock';
    printf(
        "%-12s%12.2f s%14.2f s%9.1f points%20s\n",
        $server,
        collect($ours)->median(),
        collect($counting)->median(),
        $off,
        $blocked,
    );
    $app->run('Queue::getDefaultDriver() === "redis" ? Queue::clear("default") : DB::table("jobs")->truncate()');
}

echo "\nUnder steady load: 3 workers of high,default, jobs of 50 ms, asked after 20 s\n";
// The queue that is asked about, then each queue's backlog and its arrivals a second.
foreach ([
    'one queue' => ['default', ['default' => [2500, 0]]],
    'one queue, 25 arriving' => ['default', ['default' => [2500, 25]]],
    'first of two, 10 arriving on each' => ['high', ['high' => [2500, 10], 'default' => [500, 10]]],
    'second of two, 25 arriving on the first' => ['default', ['high' => [0, 25], 'default' => [2000, 0]]],
    'second of two, a backlog and 5 arriving on each' => ['default', ['high' => [2000, 5], 'default' => [1000, 5]]],
] as $case => [$asked, $queues]) {
    $app = new App(Services::redisQueueEnv());
    $app->write('routes/console.php', '<?php Artisan::command("arrive {queue} {rate}", function ($queue, $rate) {
        for ($at = microtime(true); $rate > 0; usleep((int) max(0, 1e6 * (($at += 1 / $rate) - microtime(true))))) {
            App\Acting\Deliver::dispatch(0, null, milliseconds: 50)->onQueue($queue);
        }
    });
    Artisan::command("until-empty {queue}", function ($queue) {
        while (Queue::pendingSize($queue) > 0) usleep(20_000);
    });');
    foreach ($queues as $queue => [$backlog]) {
        $app->run(
            "for (\$n = 0; \$n < {$backlog}; \$n++) App\\Acting\\Deliver::dispatch(\$n, null, milliseconds: 50)->onQueue('{$queue}')",
        );
    }
    foreach ($queues as $queue => [, $arriving]) {
        $app->start('arrive', $queue, (string) $arriving);
    }
    foreach (range(1, 3) as $_) {
        $app->start('queue:work', '--quiet', '--queue=high,default', '--sleep=0');
    }
    sleep(20);
    [$said, $began] = [$app->json('queen:backlog', $asked)['drain_seconds'], hrtime(true)];
    $app->start('until-empty', $asked)->wait(900);
    $took = (hrtime(true) - $began) / 1e9;
    printf("  %-50s it said %d s, and it took %.0f s (%.2fx)\n", "{$case}:", $said, $took, $said / $took);
    Process::killAll();
}
