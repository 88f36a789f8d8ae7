<?php

declare(strict_types=1);

namespace Tests\Bridge\Failures;

use Tests\Bridge\Alerts\AlertTestCase;
use Tests\Dashboard\Visitor;
use Tests\Failures\AssertsWords;
use Tests\Support\App;

/** A count stands only beside what is true of all that it counts, wherever it is shown. */
final class CountsTest extends AlertTestCase
{
    use AssertsWords;

    private const MISHAP = 'App\Failures\Mishap';

    public function testEachMessageHasItsOwnCountEverywhere(): void
    {
        $app = $this->alerting();
        $tenants = array_map(static fn($n) => "Tenant {$n} answered 503", range(1, 20));
        self::throwing($app, ...$tenants, ...array_fill(0, 3, 'Tenant 7 answered 401'), ...['Tenant 8 answered 302']);
        $this->check($app);
        $said = ['20 x Tenant … answered 503', '3 x Tenant 7 answered 401', '1 x Tenant 8 answered 302'];

        $this->assertSays($app->artisan('queen:failures')->output(), ...$said);
        $this->assertSays($this->lastMail(), ...$said);
        $visitor = new Visitor($app->serve());
        foreach (['/failures', '', '/jobs/class?name=' . self::MISHAP] as $page) {
            $this->assertSame(
                str_replace(' x ', ' × ', $said),
                $visitor->get("/queen{$page}")->texts('.group .message'),
            );
        }
        $preview = $app->artisan('queen:retry', '--class=Mishap', '--dry-run')->output();
        $this->assertMatchesRegularExpression(
            '/ 20 \|.*… answered 503.*\n.* 3 \|.*7 answered 401.*\n.* 1 \|.*8 answered 302/',
            $preview,
        );
    }

    public function testAMessageCanBePastedAsItIsShownToChooseItsJobs(): void
    {
        $app = $this->alerting();
        self::throwing($app, 'Port 8443 of tenant 1 is shut', 'Port 8443 of tenant 2 is shut');
        $message = $app->json('queen:failures')['groups'][0]['message'];
        self::throwing($app, 'Port 25 of tenant 3 is shut');

        $this->assertSame('Port 8443 of tenant … is shut', $message);
        $this->assertCount(2, $app->json('queen:failed', "--message={$message}")['jobs']);
    }

    public function testAnIncidentsTitleItsBodyAndTheOverviewHaveOneFigure(): void
    {
        $app = $this->alerting();
        self::throwing($app, 'No');
        $this->check($app);
        self::throwing($app, 'No', 'No');

        $visitor = (new Visitor($app->serve()))->get('/queen/alerts');

        $title = self::MISHAP . ' failed its last 3 runs';
        $this->assertSays($visitor->text('#open'), $title, '3 x ' . self::MISHAP);
        $this->assertSays($visitor->get('/queen')->text('#verdict'), $title);
    }

    public function testTheFilterFindsWhatTheHistoryFindsOrSaysWhereItCouldNotLook(): void
    {
        $app = $this->alerting();
        $orders = array_map(static fn($n) => "Connection refused by the carrier, order {$n}", range(4711, 4716));
        self::throwing($app, ...$orders);
        $visitor = new Visitor($app->serve());
        $filter = static fn(string $typed) => $visitor->get('/queen/failures?exception=' . urlencode($typed));

        foreach ([
            'RuntimeException: Connection refused',
            'refused carrier',
            'order 4711',
            'App/Failures/Mishap',
        ] as $typed) {
            $this->assertCount(1, $filter($typed)->texts('#groups .group'), $typed);
        }
        $this->assertSays($filter('order 9999')->text('#groups'), 'No failure matches.');
        $this->assertSays($filter('ada@example.com')->text('#groups'), 'hidden before a message is kept');

        $app->env(['QUEEN_MONITOR_HISTORY' => 'false']);
        $this->assertSays($filter('order 4712')->text('#groups'), 'Up to 3 attempts', 'The history is off');
        $this->assertStringNotContainsString('No failure matches', $visitor->body);
    }

    private static function throwing(App $app, string ...$messages): void
    {
        $app->run(
            'foreach (' . var_export($messages, true) . ' as $said) App\Failures\Mishap::dispatch("throw", $said)',
        );
        $app->work();
    }
}
