<?php

declare(strict_types=1);

namespace QueenMonitor\Console;

use Illuminate\Console\Command;
use QueenMonitor\Native\Answers\Condition;
use QueenMonitor\Native\Answers\Effect;
use QueenMonitor\Native\Answers\Finding;

/** Findings and conditions in a terminal. */
final class FindingList
{
    private const MAX_SHOWN = 50;

    /** @param array<Finding> $findings */
    public static function show(Command $command, array $findings): void
    {
        $findings = array_filter($findings, static fn(Finding $finding): bool => $finding->partOf === null);
        foreach (array_slice($findings, 0, self::MAX_SHOWN) as $finding) {
            $colour = ['critical' => 'red', 'warning' => 'yellow'][$finding->severity] ?? 'cyan';
            $label = sprintf('<fg=%s;options=bold>%-8s</>  ', $colour, strtoupper($finding->severity));
            $command->line($label . self::title($finding));
            foreach (self::details($finding) as $line) {
                $command->line("          {$line}");
            }
            $command->newLine();
        }
        $more = count($findings) - self::MAX_SHOWN;
        if ($more > 0) {
            $command->line('And ' . number_format($more) . ' more. --json gives them all.');
        }
    }

    public static function showCondition(Command $command, string $subject, Condition $condition): void
    {
        $colour = ['error' => 'red', 'warning' => 'yellow', 'ok' => 'green'][$condition->level] ?? 'default';
        $command->line(Terminal::text($subject) . ": <fg={$colour};options=bold>{$condition->label}</>");
        foreach (self::details($condition) as $line) {
            $command->line("  {$line}");
        }
    }

    public static function title(Finding $finding): string
    {
        $marks = ($finding->silenced ? ' (silenced)' : '') . ($finding->acknowledged ? ' (acknowledged)' : '');

        return Terminal::text($finding->title) . $marks;
    }

    /** @return list<string> */
    public static function details(Finding|Condition $of): array
    {
        $effects = array_map(
            static fn(Effect $effect): string => "With it: {$effect->title}",
            $of instanceof Finding ? $of->effects : [],
        );
        $lines = array_filter([...explode("\n", $of->message), ...$effects, ...explode("\n", $of->cure)]);

        return array_values(array_map(Terminal::text(...), $lines));
    }
}
