<?php

declare(strict_types=1);

namespace Tests\Bridge\Alerts;

/** Notification channels as applications write them, most of which throw nothing when they send nothing. */
final class ChannelsTest extends AlertTestCase
{
    private const CLASSES = <<<'PHP'
        <?php
        use Illuminate\Notifications\Events\NotificationFailed;
        use QueenMonitor\Alerts\Routes\AlertNotification;
        function note($to, $text) { file_put_contents(storage_path("sent-{$to}"), "{$text}\n", FILE_APPEND); }
        class SmsChannel {
            function send($notifiable, $notification) {
                if (! method_exists($notification, 'toSms') || ! $to = $notifiable->routeNotificationFor('sms')) { return; }
                note($to, $notification->toSms($notifiable));
            }
        }
        class EitherChannel {
            function send($notifiable, $notification) {
                note('either', method_exists($notification, 'toEither') ? $notification->toEither() : $notification->toArray()['title']);
            }
        }
        class LaterChannel {
            function send($notifiable, $notification) { note('later', unserialize(serialize($notification))->toLater()); }
        }
        class SwallowingChannel {
            function send($notifiable, $notification) {
                $notification->toSwallowing();
                event(new NotificationFailed($notifiable, $notification, 'x', ['message' => 'No credit at https://sms.test/s3cret']));
            }
        }
        class VetoedChannel extends LaterChannel {}
        class WithSms extends AlertNotification { function toSms() { return $this->alert->title; } }
        class WithFixedSms extends AlertNotification { function toSms() { return 'Look at the queues'; } }
        class WithOther extends AlertNotification { function toOther() { return 'Look at the queues'; } }
        PHP;

    public function testAnAlertIsDeliveredOrItsRouteFails(): void
    {
        $sent = [
            'own' => ['channel' => 'SmsChannel', 'to' => 'own', 'notification' => 'WithSms'],
            'fixed' => ['channel' => 'SmsChannel', 'to' => 'fixed', 'notification' => 'WithFixedSms'],
            'either' => ['channel' => 'EitherChannel'],
            'later' => ['channel' => 'LaterChannel', 'notification' => 'WithSms'],
        ];
        $failing = [
            'plain' => [['channel' => 'SmsChannel', 'to' => 'plain'], 'declares toSms\(\)'],
            'other' => [
                ['channel' => 'SmsChannel', 'to' => 'other', 'notification' => 'WithOther'],
                'declares toSms\(\)',
            ],
            'nowhere' => [['channel' => 'SmsChannel', 'notification' => 'WithSms'], 'never read the alert'],
            'swallowed' => [['channel' => 'SwallowingChannel'], 'reported a failure \(No credit'],
            'vetoed' => [['channel' => 'VetoedChannel'], 'never read the alert'],
        ];
        $routes = [...$sent, ...array_map(static fn($case) => $case[0], $failing)];
        $app = $this->app()->write('channels.php', self::CLASSES)->write('routes/console.php', <<<'PHP'
            <?php
            require_once base_path('channels.php');
            Event::listen(fn (Illuminate\Notifications\Events\NotificationSending $event) => $event->channel === 'VetoedChannel' ? false : null);
            PHP);
        $app->configure('queen-monitor', ['alerts' => ['routes' => $routes]]);

        $trial = $app->artisan('queen:check', '--test', '--json');

        $report = json_decode($trial->output(), true);
        $this->assertEqualsCanonicalizing(['event', ...array_keys($sent)], array_column($report['sent'], 'route'));
        $this->assertSame(1, $trial->exitCode);
        foreach (array_keys($sent) as $route) {
            $this->assertMatchesRegularExpression('/Trial alert|Look at/', $app->read("storage/sent-{$route}"));
        }
        foreach ($failing as $route => [, $cause]) {
            $this->assertCount(1, preg_grep("/^Could not send by {$route}: .*{$cause}/", $report['errors']), $route);
        }
        $this->assertStringNotContainsString('s3cret', $trial->text() . $app->log());

        // A real alert stays owed until the route is mended.
        $route = static fn(array $more) => [
            'alerts' => ['routes' => ['sms' => [...$failing['plain'][0], 'default' => true, ...$more]]],
        ];
        $this->backlog($app->configure('queen-monitor', $route([])), ['default' => 600]);
        $this->assertStringContainsString('declares toSms()', $this->check($app, exitCode: 1)->text());
        $this->check($app->configure('queen-monitor', $route(['notification' => 'WithSms'])), minutesOn: 1);
        $this->assertStringContainsString('No worker serves database:default', $app->read('storage/sent-plain'));
    }
}
