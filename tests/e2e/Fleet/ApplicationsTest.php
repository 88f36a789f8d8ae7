<?php

declare(strict_types=1);

namespace Tests\Fleet;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\App;
use Tests\Support\Broker;
use Tests\Support\Services;

/** Applications that share a store, with nothing set up to keep them apart. */
final class ApplicationsTest extends FleetTestCase
{
    #[TestWith(['postgres'])]
    #[TestWith(['queen'])]
    public function testTwoThatAreBothCalledLaravelSeeOnlyTheirOwnAlsoAfterANewKey(string $store): void
    {
        $env = [...Services::storeEnv($store), ...($store === 'queen' ? Services::historyEnv('mariadb') : [])];
        [$shop, $blog] = [$this->app([...$env, ...self::newKey()]), $this->app([...$env, ...($key = self::newKey())])];
        $shop->artisan('queen:tags', 'add', 'fleet')->succeeded();
        $shop->run('App\Fleet\Task::dispatch("throw")');
        $shop->work()->succeeded();
        $this->runJobs(2, $shop);
        $worker = $shop->start('queue:work', '--sleep=1');
        $this->eventually(fn() => $this->assertCount(1, $shop->json('queen:workers')['workers']));

        $this->assertSame([], $blog->json('queen:workers')['workers']);
        $this->assertSame([], $blog->json('queen:failures')['groups']);
        $this->assertSame([], $blog->json('queen:tags')['monitored']);
        $this->assertHas(0, $blog);
        $worker->stop();

        $this->runJobs(4, $blog);
        $this->assertHas(3, $shop);
        $this->assertHas(4, $blog);
        $this->runJobs(1, $blog->env(self::newKey()));
        $this->assertHas(5, $blog);
        $this->assertHas(5, $this->app([...$env, ...$key]));

        $stored = $store === 'queen'
            ? base64_decode(Broker::rows($env['QUEEN_TAGS_NAMESPACE'], 'monitor/v2/applications')[0]['value'], true)
            : implode('', Services::sql(
                $env['SHARED_DB_URL'],
                "select encode(part_1, 'escape') from queen_monitor_names",
            ));
        $this->assertStringContainsString('Laravel', $stored);
        $this->assertStringNotContainsString(substr($key['APP_KEY'], 7, 12), $stored);
        if ($store === 'queen') {
            $this->assertQueensDashboardReads($env['QUEEN_TAGS_NAMESPACE'], processed: 7, tagged: 3);
        }
    }

    public function testProductionTakesBackWhatStagingClaimedFirstOnOneRedisAndOneCache(): void
    {
        $env = [...Services::storeEnv('redis'), ...Services::historyEnv('postgres'), 'CACHE_STORE' => 'redis'];
        $staging = $this->app([...$env, 'APP_ENV' => 'staging']);
        $production = $this->app([...$env, 'APP_ENV' => 'production']);
        $this->runJobs(2, $staging);
        $this->assertHas(2, $staging);
        $staging->artisan('queen:silence', '--queue=default', '--for=1h', '--reason=Testing')->succeeded();
        $this->runJobs(3, $production);
        $this->assertHas(3, $production);
        $this->assertSame([], $production->json('queen:alerts')['silences']);

        $this->assertSame('Laravel (production)', $production->json('about')['queen_monitor']['numbers_of']);
        $findings = json_decode($production->artisan('queen:doctor', '--json')->output(), true)['findings'];
        $finding = implode(' ', array_column($findings, null, 'id')['application']);
        foreach ([
            'numbers of Laravel (production)',
            'Laravel (staging) at ',
            $staging->path,
            '--take=first',
        ] as $words) {
            $this->assertStringContainsString($words, $finding);
        }
        $refusals = [
            'Add --force' => ['--take=first'],
            'No application has' => ['--take=frist', '--force'],
            'Give one of' => ['--take=first', '--leave', '--force'],
        ];
        foreach ($refusals as $words => $options) {
            $refused = $production->artisan('queen:applications', '--no-interaction', ...$options);
            $this->assertSame(1, $refused->exitCode);
            $this->assertStringContainsString($words, $refused->text());
        }
        $this->assertHas(3, $production);

        $said = $production->artisan('queen:applications', '--take=first', '--force')->succeeded()->output();
        $this->assertMatchesRegularExpression('/store +\| first +\| Laravel +\| production .*this one/', $said);
        $this->assertSame(
            'done',
            array_column($production->json('queen:audit')['actions'], 'state', 'subject')['--take=first'],
        );
        $this->runJobs(4, $production);
        $this->assertHas(6, $production);
        $this->assertHas(0, $staging);
    }

    public function testAnIdleWorkerClaimsTheHistoryWithTheStore(): void
    {
        $env = Services::storeEnv('mariadb');
        [$shop, $blog] = [$this->app([...$env, 'APP_NAME' => 'Shop']), $this->app([...$env, 'APP_NAME' => 'Blog'])];
        $shop->start('queue:work', '--sleep=1');
        $this->eventually(fn() => $this->assertCount(1, $shop->json('queen:workers')['workers']));
        $this->eventually(static fn() => glob("{$shop->path}/storage/queen-monitor/*/history-claimed") !== []);
        $this->runJobs(1, $blog);
        $this->assertHas(1, $blog);

        $listed = $blog->json('queen:applications');
        foreach (['store', 'history'] as $place) {
            $this->assertSame('Shop', array_column($listed[$place], 'name', 'id')['first']);
        }
    }

    private function assertHas(int $attempts, App $app): void
    {
        $this->eventually(fn() => $this->assertSame([$attempts, $attempts], [
            array_sum($app->outcomes()['App\Fleet\Task'] ?? []),
            count($app->json('queen:history')['attempts']),
        ]), 20);
    }

    /** It sums the jobs of all, as it does with the official client, and has the tags of the first. */
    private function assertQueensDashboardReads(string $namespace, int $processed, int $tagged): void
    {
        $own = static fn(array $row): int => $row['value']['classes']['App\Fleet\Task']['processed'];

        $this->assertSame($processed, array_sum(array_map($own, Broker::rows($namespace, 'jobs/v1/'))));
        $this->assertSame(['fleet'], Broker::rows($namespace, 'tags/v1/monitored')[0]['value']);
        $this->assertCount($tagged, Broker::rows($namespace, 'tags/v1/jobs/'));
    }

    private static function newKey(): array
    {
        return ['APP_KEY' => 'base64:' . base64_encode(random_bytes(32))];
    }
}
