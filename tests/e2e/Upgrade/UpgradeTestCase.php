<?php

declare(strict_types=1);

namespace Tests\Upgrade;

use Illuminate\Support\Arr;
use Tests\Metrics\Scrape;
use Tests\Support\App;
use Tests\Support\Build;
use Tests\Support\Services;
use Tests\Support\TestCase;

/** One application deployed twice: with an earlier release, built from git history, and with this checkout. */
abstract class UpgradeTestCase extends TestCase
{
    protected const JOB = 'App\Failures\Mishap';

    /** Each application's address, by its folder. */
    private array $sites = [];

    /** The counters as last scraped, from whichever release. */
    private array $counters = [];

    /**
     * Both have one queue, cache and store. On one host they also share the folder of spools, as in a deploy.
     *
     * @return array{App, App} The released and the current.
     */
    protected function deployments(
        string $store,
        bool $onOneHost = true,
        array $env = [],
        Build $release = Build::First,
    ): array {
        $env = [...Scrape::ENV, ...Services::storeEnv($store), 'QUEEN_MONITOR_HOSTNAME' => 'first', ...$env];
        $old = new App($env, $release);
        $new = new App([
            ...$env,
            'DB_DATABASE' => "{$old->path}/database/database.sqlite",
            ...(
                $onOneHost
                    ? ['QUEEN_MONITOR_PATH' => "{$old->path}/storage/queen-monitor"]
                    : ['QUEEN_MONITOR_HOSTNAME' => 'second']
            ),
        ]);

        return [$old, $new];
    }

    /** @param array<string, int> $jobs How many, by how each goes. */
    protected function dispatch(App $app, array $jobs, string $queue = 'default'): void
    {
        $app->run(
            'foreach ('
            . var_export($jobs, true)
            . " as \$how => \$count) {
            while (\$count--) App\\Failures\\Mishap::dispatch(\$how)->onQueue('{$queue}');
        }",
        );
    }

    /** Scrapes as one Prometheus would: no counter that it has seen may fall or vanish. Gives the attempts shown. */
    protected function assertNoCounterFell(App $app): int
    {
        $scrape = new Scrape($this->sites[$app->path] ??= $app->serve());
        $this->assertSame(200, $scrape->status, $scrape->body);
        preg_match_all('/^# TYPE (\w+) (?:counter|histogram)$/m', $scrape->body, $families);
        $counters = $scrape->samples(...$families[1]);
        foreach ($this->counters as $name => $before) {
            $this->assertGreaterThanOrEqual($before, $counters[$name] ?? -1, $name);
        }
        $this->counters = $counters;

        return (int) $scrape->sum('queen_job_attempts_total');
    }

    /** Every value of `$before` is in `$after`, which may have more. Rates are left out: they move with the clock. */
    protected function assertKept(array $before, array $after): void
    {
        $isKept = static fn($value, $path) => $value !== [] && !str_ends_with($path, 'per_minute');
        $before = array_filter(Arr::dot($before), $isKept, ARRAY_FILTER_USE_BOTH);
        $this->assertEquals($before, array_intersect_key(Arr::dot($after), $before));
    }

    /** Each of the release's commands answers, and has nothing to warn of. */
    protected function assertReleasedCommandsWork(App $old): void
    {
        foreach (['jobs', 'failures', 'queues', 'workers', 'tags'] as $command) {
            $this->assertSame([], $old->json("queen:{$command}")['warnings'] ?? [], $command);
        }
        $findings = json_decode($old->artisan('queen:doctor', '--json')->output(), true)['findings'];
        $levels = array_column($findings, 'level', 'id');
        $this->assertSame(['ok', 'ok'], [$levels['spool'], $levels['store']], json_encode($findings));
    }
}
