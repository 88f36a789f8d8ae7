<?php

declare(strict_types=1);

namespace Tests\Fleet;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\App;
use Tests\Support\Broker;
use Tests\Support\Services;

final class OfficialClientTest extends FleetTestCase
{
    private const TOKEN = 'a-token-of-at-least-thirty-two-characters';

    #[TestWith([false], 'plain')]
    #[TestWith([true], 'config cached')]
    public function testWeTakeOverCountingTagsAndTheMetricsRoute(bool $isCached): void
    {
        $env = [
            ...Services::storeEnv('queen'),
            'QUEEN_METRICS_ENABLED' => 'true',
            'QUEEN_METRICS_TOKEN' => self::TOKEN,
        ];
        $app = $this->withOfficialClient($env);
        // Twice, as deploys do: the second starts from what the first saved.
        foreach ($isCached ? [1, 2] : [] as $_) {
            $app->artisan('config:cache')->succeeded();
        }

        $this->assertSame(['fleet'], $this->dispatchAndWork($app));
        $this->assertSame('', $app->read('storage/official-count'));
        $this->assertProcessed(1, $app);
        [$row] = Broker::rows($env['QUEEN_JOB_METRICS_NAMESPACE'], 'jobs/v1/');
        $this->assertSame(1, $row['value']['classes']['App\Fleet\Task']['processed']);

        $scrape = stream_context_create(['http' => ['header' => 'Authorization: Bearer ' . self::TOKEN]]);
        $page = file_get_contents("{$app->serve()}/queen/metrics", context: $scrape);
        $this->assertStringContainsString('queen_job_attempts_total', $page);
    }

    public function testItsConnectionAndItsConfigFileChooseTheStore(): void
    {
        $namespace = Services::storeEnv('queen')['QUEEN_JOB_METRICS_NAMESPACE'];
        $proxy = new FaultProxy('queen');
        $official = [
            'job_metrics' => ['connection' => 'events', 'namespace' => $namespace],
            'headers' => ['X-A' => 'a'],
        ];
        $own = ['driver' => 'queen', 'url' => $proxy->url(), 'bearer_token' => 'own', 'headers' => ['X-B' => 'b']];
        $app = $this->withOfficialClient([])->write(
            'config/queen.php',
            '<?php return ' . var_export($official, true) . ';',
        )->write('config/queue.php', '<?php return ' . var_export(['connections' => ['events' => $own]], true) . ';');
        $app->artisan('config:cache')->succeeded();

        $this->dispatchAndWork($app);
        $this->assertSame([], $this->logged($app));
        $this->assertProcessed(1, $app);
        $this->assertCount(1, Broker::rows($namespace, 'jobs/v1/'));
        $this->assertStringContainsString("x-a: a\r\nx-b: b\r\nauthorization: Bearer own\r\n", $proxy->requests()[0]);
    }

    #[TestWith([false], 'plain')]
    #[TestWith([true], 'config cached')]
    public function testSwitchesWrittenInItsConfigFileAreHonoured(bool $isCached): void
    {
        $written = [
            'job_metrics' => ['enabled' => false],
            'tags' => ['enabled' => false],
            'metrics' => ['enabled' => true, 'token' => self::TOKEN],
        ];
        $app = $this->withOfficialClient(['QUEEN_MONITOR_STORE' => 'sqlite']);
        $app->write('config/queen.php', '<?php return ' . var_export($written, true) . ';');
        foreach ($isCached ? [1, 2] : [] as $_) {
            $app->artisan('config:cache')->succeeded();
        }

        $this->assertNull($app->run(
            'App\Fleet\Task::dispatch(); return json_decode(DB::table("jobs")->value("payload"))->tags ?? null',
        ));
        $app->work()->succeeded();
        $this->assertStringContainsString('job_metrics.enabled is false', $app->artisan('queen:jobs')->output());
        $this->assertSame([], $app->outcomes());
        $scrape = stream_context_create(['http' => ['header' => 'Authorization: Bearer ' . self::TOKEN]]);
        $this->assertStringContainsString('queen_queue_depth', file_get_contents(
            "{$app->serve()}/queen/metrics",
            context: $scrape,
        ));
    }

    public function testWithoutOurExtensionItGoesOnCounting(): void
    {
        $app = $this->withOfficialClient(Services::storeEnv('queen'));
        $app->processEnv = ['PHP_INI_SCAN_DIR' => null];

        $this->assertSame(['official'], $this->dispatchAndWork($app));
        $this->assertSame('.', $app->read('storage/official-count'));
    }

    private function withOfficialClient(array $env): App
    {
        $app = $this->app($env);
        $standIn = var_export(dirname(__DIR__) . '/fixtures/QueenServiceProvider.php', true);

        return $app->write(
            'bootstrap/framework.php',
            "{$app->read('bootstrap/framework.php')}require_once {$standIn};\n",
        )->write('bootstrap/providers.php', '<?php return [Queen\Laravel\QueenServiceProvider::class];');
    }

    /** Gives the tags that the job was queued with. */
    private function dispatchAndWork(App $app): array
    {
        $tags = $app->run('App\Fleet\Task::dispatch(); return json_decode(DB::table("jobs")->value("payload"))->tags');
        $app->work()->succeeded();

        return $tags;
    }
}
