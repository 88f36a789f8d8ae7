<?php

declare(strict_types=1);

namespace Tests\Bridge\Dashboard;

use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\DashboardTestCase;
use Tests\Dashboard\Visitor;

final class AlertsTest extends DashboardTestCase
{
    use InOneProcess;

    private const AWKWARD = '<img src=x> "é" & {{ 1 }}';

    public function testAnIncidentIsAcknowledgedSilencedAndKeptInTheHistoryAllAsText(): void
    {
        $app = $this->app(['QUEEN_MONITOR_ALERT_NO_WORKERS_SECONDS' => 0]);
        $app->write(
            'routes/web.php',
            '<?php Auth::setUser(new Illuminate\Auth\GenericUser(["id" => 7, "name" => "<i>ops</i>"]));',
        );
        self::backUp($app, self::AWKWARD);
        $visitor = new Visitor($app->serve());
        $this->assertStringStartsWith('Needs attention', $visitor->get('/queen/alerts')->text('#verdict'));
        $this->assertStringContainsString('has never run', $visitor->text('[data-kind=check_not_run]'));

        $app->artisan('queen:check');
        $this->assertStringContainsString(
            'Long wait on database:' . self::AWKWARD,
            $visitor->get('/queen/alerts')->text('#open'),
        );
        $this->assertStringStartsWith('queen:check last ran', $visitor->text('#last-check'));
        $this->assertStringStartsWith('Acknowledged', $visitor->submit('.acknowledge')->text('#flash'));
        $this->assertStringContainsString('acknowledged by <i>ops</i>', $visitor->text('#open .state'));
        $this->assertSame('<i>ops</i> (user 7)', $app->json('queen:alerts')['open'][0]['acknowledged_by']);

        $visitor->get(strtok($visitor->attribute('a.silence', 'href'), '#'));
        $this->assertStringContainsString('Give a reason', $visitor->submit('#new-silence')->text('#flash .error'));
        $visitor->submit('#new-silence', ['reason' => self::AWKWARD, 'for' => '2h']);
        [$silence] = $app->json('queen:silence')['silences'];
        $this->assertSame(['long_wait', 'database:' . self::AWKWARD, self::AWKWARD, 7200], [
            $silence['kind'],
            $silence['queue'],
            $silence['reason'],
            $silence['until'] - $silence['since'],
        ]);
        $this->assertStringStartsWith(self::AWKWARD, $visitor->text('#silences tbody th'));
        $this->assertStringContainsString('silenced', $visitor->text('#open .state'));
        $this->assertStringStartsWith('Needs attention', $visitor->text('#verdict'));
        $this->assertSame([], $visitor->texts('main img, main i'));

        $this->assertSame([], $visitor->submit('.unsilence')->texts('#silences tbody tr'));
        $app->work('--queue=' . self::AWKWARD)->succeeded();
        $app->artisan('queen:check');
        $this->assertSame(
            'Recovered Long wait on database:' . self::AWKWARD,
            $visitor->get('/queen/alerts')->text('#history .cause'),
        );
        $this->assertSame([], $visitor->texts('#open li, main img, main i'));
    }

    public function testChangesNeedTheTokenAndTheirOwnGateButTagsDoNot(): void
    {
        $app = $this->app(['APP_ENV' => 'production']);
        self::backUp($app, 'default');
        $app->artisan('queen:check');
        $app->artisan('queen:silence', '--kind=depth', '--reason=Kept')->succeeded();
        $before = $app->json('queen:alerts');
        $changes = [
            'acknowledge' => ['id' => $before['open'][0]['id']],
            'close' => ['id' => $before['open'][0]['id']],
            'silence' => ['class' => 'App/Jobs/Any', 'for' => '1h', 'reason' => 'New'],
            'unsilence' => ['id' => $before['silences'][0]['id']],
        ];
        $view = '<?php Gate::define("viewQueenDashboard", fn ($user = null) => !request()->has("out"));';
        $manage = 'Gate::define("manageQueenDashboard", fn ($user = null) => request()->has("in"));';

        foreach ([$view, $view . $manage] as $gates) {
            $visitor = new Visitor($app->write('routes/web.php', $gates)->serve());
            $this->assertSame([], $visitor->get('/queen/alerts')->texts('main form, a.silence'));
            $this->assertStringContainsString('manageQueenDashboard', $visitor->text('#read-only'));
            $this->assertSame(
                ['vip'],
                $visitor->get('/queen/tags')->submit('#monitored .filters', ['tag' => 'vip'])->texts('.tags a'),
            );
            $token = ['_token' => $visitor->attribute('[name=_token]', 'value')];
            foreach ($changes as $change => $fields) {
                $this->assertSame(
                    [403, 403, 419, 405],
                    [
                        $visitor->post("/queen/alerts/{$change}", $fields + $token)->status,
                        $visitor->post("/queen/alerts/{$change}?in&out", $fields + $token)->status,
                        $visitor->post("/queen/alerts/{$change}?in", $fields)->status,
                        $visitor->get("/queen/alerts/{$change}?in&" . http_build_query($fields))->status,
                    ],
                    $change,
                );
            }
        }
        $this->assertSame($before, $app->json('queen:alerts'));

        foreach ($changes as $change => $fields) {
            $this->assertSame(
                200,
                $visitor->post("/queen/alerts/{$change}?in", $fields + $token, Visitor::JSON)->status,
                $visitor->body,
            );
            foreach ([[], ['id' => ['x'], 'kind' => 'nothing'], ['id' => "\xff", 'reason' => "\xff"]] as $wrong) {
                $this->assertSame(
                    422,
                    $visitor->post("/queen/alerts/{$change}?in", $wrong + $token, Visitor::JSON)->status,
                    $change,
                );
            }
        }
        $this->assertSame(
            ['App\Jobs\Any'],
            array_column($visitor->get('/queen/alerts', Visitor::JSON)->json()['silences'], 'class'),
        );
    }

    public function testALongHistoryIsPagedAndAStoppedCheckIsNamed(): void
    {
        $app = $this->app(['QUEEN_MONITOR_ALERT_NO_WORKERS_SECONDS' => 0]);
        self::backUp($app, ...array_map(static fn($n) => "tenant-{$n}", range(1, 60)));
        $app->artisan('queen:check');
        $visitor = new Visitor($app->serve());
        $last = $app->json('queen:alerts')['open'][59]['id'];
        $this->assertSame(
            "incident-{$last}",
            $visitor->get("/queen/alerts?incident={$last}")->attribute('#open li', 'id'),
        );

        $app->run('DB::table("jobs")->delete()');
        $app->artisan('queen:check');
        $app->write('routes/web.php', '<?php Date::setTestNow(now()->addDays(29));');
        $visitor = new Visitor($app->serve());
        $ended = $visitor->get('/queen/alerts')->texts('#history summary b');
        while (($next = $visitor->attribute('#history a[rel=next]', 'href')) !== null) {
            array_push($ended, ...$visitor->get($next)->texts('#history summary b'));
        }
        $this->assertCount(60, array_unique($ended));
        $this->assertStringContainsString('has stopped running', $visitor->text('[data-kind=check_stopped]'));
    }
}
