<?php

declare(strict_types=1);

namespace Tests\Doctor;

use Tests\Cures\PrintedCure;
use Tests\Support\Process;
use Tests\Support\Services;
use Tests\Support\Testbed;

final class InstallationTest extends DoctorTestCase
{
    /** This is the case that does not raise it, for every finding. */
    public function testASoundApplicationHasNoFaultAtAll(): void
    {
        $app = $this->app([
            ...Services::redisQueueEnv(),
            ...Services::storeEnv('redis'),
            ...Services::historyEnv('postgres'),
            'MAIL_MAILER' => 'smtp',
            'MAIL_HOST' => '127.0.0.1',
            'MAIL_PORT' => Testbed::freePort(),
            'QUEEN_NOTIFY_MAIL' => 'ops@example.com',
            'QUEEN_METRICS_ENABLED' => 'true',
            'QUEEN_METRICS_TOKEN' => str_repeat('t', 32),
            'QUEEN_MONITOR_LOG_CHANNEL' => 'single',
        ]);
        $app->write('routes/console.php', self::SCHEDULE);
        $app->write(
            'config/queue.php',
            '<?php return ["connections" => ["redis" => ["driver" => "redis", "queue" => "default", "retry_after" => 90, "after_commit" => true]]];',
        );
        $app->run('Artisan::call("queue:restart"); App\Failures\Mishap::dispatch()');
        $app->work();
        $this->worker($app, ...self::SOUND_WORKER);
        $app->artisan('schedule:run')->succeeded();

        $this->assertSame([], $this->faults($app));
        $this->assertStringContainsString(
            '0 errors, 0 warnings.',
            $app->artisan('queen:doctor')->succeeded()->output(),
        );
    }

    public function testAMissingExtensionIsAnErrorWithItsCure(): void
    {
        $app = $this->app();
        $app->processEnv['PHP_INI_SCAN_DIR'] = null;

        $faults = $this->faults($app);

        $this->assertFinding($faults, 'extension', 'error', 'is not loaded');
        $this->assertFinding($faults, 'extension', 'error', 'Run php artisan queen:install');
        $this->assertSame(['extension', 'unchecked'], array_keys($faults));
        $this->assertStringContainsString('run queen:doctor', $app->artisan('about')->succeeded()->output());
    }

    public function testOldVersionsAreErrors(): void
    {
        $app = $this->app();
        $app->processEnv['PHP_INI_SCAN_DIR'] = null;
        $app->write('bootstrap/app.php', str_replace(
            'return Illuminate\Foundation\Application::',
            'const QUEEN_MONITOR_INTERFACE = 0; class Old extends Illuminate\Foundation\Application { const VERSION = "11.22.0"; } return Old::',
            $app->read('bootstrap/app.php'),
        ));

        $faults = $this->faults($app);

        $this->assertFinding($faults, 'extension', 'error', 'older version');
        $this->assertFinding($faults, 'laravel_version', 'error', '11.22.0');
    }

    public function testEachWrongSettingIsNamedWithoutAnySecret(): void
    {
        $app = $this->app([
            'QUEEN_TAGS' => 'perhaps',
            'QUEEN_JOB_METRICS' => 'false',
            'QUEEN_METRICS_ENABLED' => 'true',
            'QUEEN_METRICS_TOKEN' => str_repeat('s3cret', 2),
            'QUEEN_MONITOR_LOG_CHANNEL' => 'jbos',
            'QUEEN_NOTIFY_SLACK_WEBHOOK' => 'services/s3cret',
            'QUEUE_CONNECTION' => 'sync',
            'CACHE_STORE' => 'array',
        ]);
        $app->write('config/queen.php', '<?php return ["waits" => ["database:default" => "soon"]];');

        $faults = $this->faults($app);

        $this->assertFinding($faults, 'settings', 'error', 'QUEEN_TAGS is "perhaps"');
        $this->assertFinding($faults, 'counting_off', 'warning', 'QUEEN_JOB_METRICS');
        $this->assertFinding($faults, 'metrics_token', 'error', '12 of the 32');
        $this->assertFinding($faults, 'log_channel', 'warning', 'jbos');
        $this->assertFinding($faults, 'alert_routes', 'error', 'QUEEN_NOTIFY_SLACK_WEBHOOK');
        $this->assertFinding($faults, 'sync_driver', 'warning', 'the sync driver');
        $this->assertFinding($faults, 'restart_signal', 'warning', 'array');
        $this->assertFinding($faults, 'thresholds', 'error', 'database:default');
        $this->assertFinding($faults, 'workers', 'advice', 'No live worker');
        $text = $app->artisan('queen:doctor')->text();
        $this->assertMatchesRegularExpression('/^ERROR .*\n +QUEEN_TAGS .*\n +Cure: /', $text);
        $this->assertStringNotContainsString('s3cret', $text . json_encode($faults) . $app->artisan('about')->text());
    }

    public function testRedisIsCheckedForEvictionWritesAndReach(): void
    {
        $port = Testbed::freePort();
        $redis = $this->ownRedis($port, '--maxmemory', '100mb');
        $set = static fn(string ...$pair) => Process::run([
            'redis-cli',
            '-p',
            $port,
            'config',
            'set',
            ...$pair,
        ])->succeeded();
        $app = $this->app(['QUEEN_MONITOR_STORE' => 'redis', 'QUEUE_CONNECTION' => 'redis', 'REDIS_PORT' => $port]);
        $this->assertArrayNotHasKey('redis_eviction', $this->faults($app));

        $set('maxmemory-policy', 'allkeys-lru');
        $this->assertFinding($faults = $this->faults($app), 'redis_eviction', 'warning', 'allkeys-lru');
        $this->assertStringEndsWith("queued jobs and the monitor's counts", $faults['redis_eviction']['title']);

        $cure = PrintedCure::ofDoctor($app, 'redis_eviction');
        $set($cure->take('/Set (\S+) to/'), $cure->take('/ to (\w+)/'));
        $cure->mended();

        $set('min-replicas-to-write', '1');
        $this->assertSame('The store cannot be written', $this->faults($app)['store']['title']);

        $redis->kill();
        $this->assertFinding($faults = $this->faults($app), 'store', 'error', (string) $port);
        $this->assertFinding($faults, 'redis_eviction', 'advice', 'cannot be read');
        $this->assertSame('error', $faults['queue_unreachable']['level']);
    }

    public function testAboutHasASection(): void
    {
        $section = $this->app(['QUEEN_NOTIFY_MAIL' => 'ops@example.com'])->json('about')['queen_monitor'];

        $this->assertSame([phpversion('queen_monitor'), 'sqlite', '/queen', 'off', 'event, mail'], [
            $section['extension'],
            $section['store'],
            $section['dashboard'],
            $section['metrics'],
            $section['alert_routes'],
        ]);
    }
}
