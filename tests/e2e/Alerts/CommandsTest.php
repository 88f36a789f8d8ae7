<?php

declare(strict_types=1);

namespace Tests\Alerts;

use Tests\Support\Testbed;

final class CommandsTest extends AlertTestCase
{
    public function testTheStatusNamesTheCauseAndItsCureWorksAsPrinted(): void
    {
        $app = $this->alerting();
        $this->assertSame('unknown', $this->judgement($app)['verdict']);
        $app->start('queue:work', '--sleep=0.1');
        $this->eventually(fn() => $this->judgement($app)['verdict'] === 'healthy');

        $app->artisan('queue:pause', 'database:default')->succeeded();
        $this->backlog($app, ['default' => 600]);
        $this->check($app);
        $judgement = $this->judgement($app);
        $this->assertSame(['attention', 'paused'], [$judgement['verdict'], $judgement['queues'][0]['state']]);
        $this->assertStringContainsString('The queue is paused,', $app->artisan('queen:status')->output());

        preg_match('/php artisan (queue:resume .*)/', $this->receivers->received('mail')[0]['text'], $cure);
        $app->artisan(...explode(' ', trim($cure[1])))->succeeded();
        $this->eventually(fn() => $this->judgement($app)['verdict'] === 'healthy');
    }

    public function testAnIncidentOnAServerThatIsGoneForGoodCanBeClosed(): void
    {
        $redis = $this->ownRedis($port = Testbed::freePort());
        $app = $this->alerting([
            'QUEUE_CONNECTION' => 'redis',
            'REDIS_PORT' => $port,
            'QUEEN_MONITOR_ALERT_NO_WORKERS_SECONDS' => 0,
        ]);
        $app->run('App\Failures\Mishap::dispatch()->onQueue("never-worked")');
        $this->check($app, minutesOn: 10);
        $redis->kill();
        $this->check($app, minutesOn: 10, exitCode: 1);

        $app->artisan('queen:alerts', 'close', $app->json('queen:alerts')['open'][0]['id'])->succeeded();
        $this->check($app->env(['QUEUE_CONNECTION' => 'database']), minutesOn: 10);

        $this->assertTold([$title = 'Long wait on redis:never-worked', "No longer checked: {$title}"]);
    }

    public function testWithoutTheExtensionThatIsToldOnceAndTheVerdictIsUnknown(): void
    {
        $app = $this->alerting(['QUEEN_WAIT_THRESHOLD' => '5m', 'QUEEN_MONITOR_THROTTLE_MINUTES' => '1h']);
        $app->processEnv = ['PHP_INI_SCAN_DIR' => Testbed::folder()];

        $this->check($app, exitCode: 1);
        $this->check($app, exitCode: 1);

        $this->assertTold(['Queen Monitor cannot use its extension']);
        $this->assertStringContainsString('extension is not loaded', $this->judgement($app)['findings'][0]['message']);
    }
}
