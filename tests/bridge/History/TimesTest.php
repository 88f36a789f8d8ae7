<?php

declare(strict_types=1);

namespace Tests\Bridge\History;

use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\Visitor;
use Tests\History\HistoryTestCase;
use Tests\Support\App;

/** The grammar's own tests are in Rust. These hold what PHP adds: the zone, the clock, and all that it prints. */
final class TimesTest extends HistoryTestCase
{
    use InOneProcess;

    public function testAnAttemptIsFoundByTheTimesThatAreShownOfItAndEachAnswerStatesItsRange(): void
    {
        $app = self::perform($this->appIn('Asia/Kathmandu'), 'Order::dispatch(1)');
        $visitor = new Visitor($app->serve());

        $this->assertSame('at any time', $visitor->get('/queen/history')->text('#range'));
        $this->assertSame(1, preg_match('/^\S+ (\d\d:\d\d):\d\d/m', $app->artisan('queen:history')->output(), $shown));
        foreach ([$visitor->text('td[data-label=Started]'), ...$shown] as $time) {
            $this->assertSame([['order:1']], self::found($app, 'tags', "--since={$time}", "--until={$time}"), $time);
        }

        $words = 'from 2025-12-30 14:00:00 to 2025-12-30 15:00:59 Asia/Kathmandu';
        $options = ['--since=2025-12-30 14:00', '--until=15:00'];
        $this->assertSame(
            ['since' => 1_767_082_500, 'until' => 1_767_086_159, 'words' => $words],
            $app->json('queen:history', ...$options)['range'],
        );
        $this->assertSays($app->artisan('queen:history', ...$options)->output(), $words, 'No attempt matches.');
        $this->assertSame(
            $words,
            $visitor->get('/queen/history?since=2025-12-30T14:00+05:45&until=15:00')->text('#range'),
        );

        $visitor->get('/queen/history?within=1d&class=Order');
        $this->assertMatchesRegularExpression('~^since \d{4}-.* Asia/Kathmandu$~', $visitor->text('#range'));
        foreach (['Any time', '15 min', '1 hour', '24 hours', '7 days', 'Today', 'Yesterday'] as $place => $preset) {
            $address = (string) $visitor->attribute("#range-{$place}", 'href');
            $this->assertStringContainsString('class=Order', $address);
            $this->assertSame([200, $preset], [
                $visitor->get($address)->status,
                $visitor->text('#range-presets [aria-current]'),
            ]);
        }
    }

    public function testWhatIsPrintedAsATimeOrADurationIsReadBackAsTheSame(): void
    {
        $result = $this->appIn('UTC')->run(<<<'PHP'
            $dice = new Random\Randomizer(new Random\Engine\Mt19937(20));
            [$wrong, $tried] = [[], 0];
            $formats = ['Y-m-d H:i:s', 'D j M, H:i:s', 'D j M, H:i', 'H:i:s', 'H:i', 'j M', 'D j'];
            $ages = [900 * 86400, 900 * 86400, 900 * 86400, 22 * 3600, 22 * 3600, 30 * 86400, 7 * 86400];
            foreach (['Europe/Rome', 'Europe/Dublin', 'America/St_Johns', 'America/Santiago', 'Australia/Lord_Howe'] as $zone) {
                date_default_timezone_set($zone);
                $changes = array_column((new DateTimeZone($zone))->getTransitions(1735689600, 1798761600), 'ts');
                foreach ([...$changes, ...$changes, ...$changes] as $change) {
                    $at = $change + $dice->getInt(-4000, 4000);
                    foreach ($formats as $place => $format) {
                        // Carbon cannot set its clock to the second pass of a repeated hour.
                        Illuminate\Support\Carbon::setTestNow('@' . ($at + $dice->getInt(8000, $ages[$place])));
                        $length = str_ends_with($format, ':s') ? 1 : (str_contains($format, 'H') ? 60 : 25 * 3600);
                        $title = QueenMonitor\Wording\LocalTime::of($at)->format('D j M Y, H:i:s T');
                        foreach ([[QueenMonitor\Wording\LocalTime::format($at, $format), $length], [$title, 1]] as [$text, $length]) {
                            $range = QueenMonitor\Native\Times::range($text, $text);
                            $tried++;
                            if ($range->since > $at || $range->until < $at || $range->until - $range->since >= $length) {
                                $wrong[] = "{$text} is {$range->words}";
                            }
                        }
                    }
                }
            }
            for ($milliseconds = 0.13; $milliseconds < 2e11; $milliseconds *= 1.37) {
                $text = QueenMonitor\Wording\Figures::duration($milliseconds);
                $ago = QueenMonitor\Http\Dashboard\Format::ago(now()->getTimestamp() - (int) ($milliseconds / 1000));
                $again = [
                    QueenMonitor\Wording\Figures::duration(1000 * QueenMonitor\Native\Times::seconds('It', $text)),
                    QueenMonitor\Http\Dashboard\Format::ago(QueenMonitor\Native\Times::range($ago, null)->since),
                ];
                $wrong = $again === [$text, $ago] ? $wrong : [...$wrong, [$text, $ago, ...$again]];
            }
            return [$wrong, $tried > 1000];
            PHP);

        $this->assertSame([[], true], $result);
    }

    public function testNoUntilThatNamesThePastOrIsInDoubtDiscardsAJobThatHasJustFailed(): void
    {
        $app = self::perform($this->appIn('UTC'), 'Order::dispatch(1, ["logic"])');
        $soon = new \DateTimeImmutable('+2 hours', new \DateTimeZone('Europe/Stockholm'));
        $isTaken = [
            '1 month' => true,
            '1 year' => true,
            'last hour' => false,
            $soon->format('H:i e') => null,
            $soon->format('Y-m-d H:i e') => false,
            $soon->modify('+100 days')->format('M j') => true,
        ];
        foreach ($isTaken as $until => $expected) {
            $command = $app->artisan('queen:discard', "--until={$until}", '--force');

            $this->assertSame(1, $app->run('return DB::table("failed_jobs")->count()'), $until);
            // The clock time is refused on the night that the clocks change.
            $this->assertContains($expected, [null, !str_contains($command->text(), 'The filter until is')], $until);
        }
    }

    private function appIn(string $zone): App
    {
        return $this->app()->write('config/app.php', "<?php return ['timezone' => '{$zone}'];");
    }
}
