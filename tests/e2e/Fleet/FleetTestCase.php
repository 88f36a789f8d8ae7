<?php

declare(strict_types=1);

namespace Tests\Fleet;

use Symfony\Component\Finder\Finder;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\TestCase;

/** Each application stands for a host: it has a spool, and a queue, of its own. */
abstract class FleetTestCase extends TestCase
{
    private ?OwnServices $services = null;

    public static function fleetStores(): array
    {
        return ['queen' => ['queen'], 'redis' => ['redis']];
    }

    protected function tearDown(): void
    {
        parent::tearDown();
        $this->services?->run('stop');
    }

    protected function ownServices(?string $jwtSecret = null): OwnServices
    {
        return $this->services ??= new OwnServices($jwtSecret);
    }

    /** Has each host's worker run `$jobs` jobs and stop, which makes it publish. */
    protected function runJobs(int $jobs, App ...$hosts): void
    {
        foreach ($hosts as $host) {
            $host->run("for (\$n = 0; \$n < {$jobs}; \$n++) App\\Fleet\\Task::dispatch()");
        }
        $start = static fn(App $host): Process => $host->start('queue:work', '--stop-when-empty', '--sleep=0');
        foreach (array_map($start, $hosts) as $worker) {
            $this->assertSame($jobs, substr_count($worker->wait()->succeeded()->output(), 'DONE'));
        }
    }

    /** The report, or its `error` and `kind`. Asking also publishes that host's spool. */
    protected function report(App $host): array
    {
        return json_decode($host->artisan('queen:jobs', '--json')->output(), true, flags: JSON_THROW_ON_ERROR);
    }

    /** Once every one of `$hosts` has published, the fleet has processed this many. */
    protected function assertProcessed(int $expected, App ...$hosts): void
    {
        $this->eventually(function () use ($expected, $hosts): void {
            $report = array_last(array_map($this->report(...), $hosts));
            $this->assertSame($expected, $report['totals']['processed'] ?? $report);
        }, seconds: 45);
    }

    /** @return list<string> */
    protected function logged(App $host): array
    {
        return array_values(preg_grep('/Queen Monitor: /', explode("\n", $host->log())));
    }

    protected function assertLoggedOnce(App $host, string ...$words): void
    {
        $this->assertCount(1, $this->logged($host), $host->log());
        foreach ($words as $word) {
            $this->assertStringContainsString($word, $this->logged($host)[0]);
        }
    }

    /** Neither in the log, nor in the spool, nor in what the commands print. */
    protected function assertKeptSecret(App $host, string ...$secrets): void
    {
        $files = Finder::create()->files()->ignoreDotFiles(false)->in("{$host->path}/storage");
        $texts = [
            // A running worker may delete a file before it is read.
            ...array_map(static fn($file) => is_file($file) ? file_get_contents($file) : '', array_keys([...$files])),
            $host->artisan('queen:jobs', '-vvv')->text(),
            $host->artisan('queen:doctor', '--json')->text(),
        ];
        foreach ($secrets as $secret) {
            $this->assertStringNotContainsString($secret, implode("\n", $texts));
        }
    }
}
