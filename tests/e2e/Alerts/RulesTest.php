<?php

declare(strict_types=1);

namespace Tests\Alerts;

final class RulesTest extends AlertTestCase
{
    private const CHANNEL = <<<'PHP'
        <?php
        namespace App;
        class PigeonChannel {
            public function send($notifiable, $notification) {
                $sent = [$notifiable->routeNotificationFor('pigeon'), $notification->toPigeon($notifiable)];
                file_put_contents(storage_path('pigeon'), json_encode($sent));
            }
        }
        PHP;

    public function testRulesRouteByQueueAndClassAndAWrongOneIsNamed(): void
    {
        $app = $this->alerting(['APP_URL' => 'https://shop.example'])->write('app/PigeonChannel.php', self::CHANNEL);
        $app->configure('queen-monitor', [
            'alerts' => [
                'rules' => [
                    'typo' => ['kind' => 'long_wait', 'threshold' => 'soon'],
                    ['kind' => 'long_wait', 'queue' => 'tenant-*', 'threshold' => '5 minutes', 'severity' => 'warning'],
                    ['queue' => 'tenant-*', 'route' => 'pager'],
                    ['class' => 'Mishap', 'route' => ['loft', 'billing']],
                ],
                'routes' => [
                    'pager' => ['webhook' => $this->receivers->url('pager'), 'headers' => ['X-Key' => 'k1']],
                    'loft' => ['channel' => 'App\PigeonChannel', 'to' => 'roof'],
                    'billing' => ['channel' => 'mail', 'to' => 'billing@example.com'],
                    'broken' => ['channel' => 'owl'],
                ],
            ],
        ]);
        $app->run('App\Failures\Mishap::dispatch("throw", "<b>No</b>")');
        $app->work();
        $this->backlog($app, ['tenant-1' => 600, 'tenant-"2"' => 600, 'default' => 600]);

        $output = $this->check($app, exitCode: 1)->text();

        $this->assertStringContainsString('The alert rule [typo] is ignored: `threshold` is "soon"', $output);
        $this->assertStringContainsString('no notification channel "owl"', $output);
        $this->assertSame(['No worker serves database:default'], $this->receivers->titles('slack'));
        $this->assertStringEndsWith(
            "\nhttps://shop.example/queen/workers",
            $this->receivers->received('slack')[0]['text'],
        );

        $this->assertCount(1, $pages = $this->receivers->received('pager'));
        $this->assertSame(['No worker serves 2 queues', 'critical'], [$pages[0]['title'], $pages[0]['severity']]);
        $this->assertSame(['tenant-"2"', 'tenant-1'], array_column($pages[0]['incidents'], 'queue'));
        $this->assertSame('k1', $this->receivers->received('pager-requests')[0]['X-Key']);

        [$address, $text] = json_decode($app->read('storage/pigeon'));
        $this->assertSame('roof', $address);
        $this->assertStringContainsString('<b>No</b>', $text);
        $this->assertStringEndsWith('/queen/failures?class=App%5CFailures%5CMishap', $text);
        $mails = array_filter(
            $this->receivers->received('mail'),
            static fn($mail) => $mail['to'] === ['billing@example.com'],
        );
        $this->assertSame(['text/plain'], array_column($mails, 'type'));
    }

    public function testALongRunAMissingClassAndAFailureRateAreToldOfRealWorkers(): void
    {
        $app = $this->alerting([
            'QUEEN_MONITOR_ALERT_FAILURES' => 0,
            'QUEEN_MONITOR_ALERT_FAILURE_PERCENT' => '50%',
            'DB_QUEUE_RETRY_AFTER' => 9000,
        ])->configure('queen-monitor', [
            'alerts' => [
                'rules' => [
                    ['kind' => 'long_running', 'threshold' => 1],
                    ['kind' => 'failure_rate', 'min_attempts' => 2],
                    ['class' => 'App\Jobs\Nightly', 'every' => '15 minutes'],
                ],
            ],
        ]);
        $app->run('foreach (["throw", "succeed", "hold"] as $how) App\Failures\Mishap::dispatch($how)');
        $app->start('queue:work', '--sleep=0.1');

        $this->eventually(fn() => $this->check($app) && count($this->events($app)) === 2);
        $this->check($app, minutesOn: 17);

        $this->assertEqualsCanonicalizing(['JobRunningLong', 'FailureRateExceeded', 'JobMissing'], $this->events($app));
        $this->assertContains(
            '50% of App\Failures\Mishap jobs fail, with a new error',
            $this->receivers->titles('mail'),
        );
    }
}
