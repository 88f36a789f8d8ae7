<?php

declare(strict_types=1);

namespace QueenMonitor\Text;

/** A table for a spreadsheet, in which text stays text. */
final class Csv
{
    /** @param list<list<string|int|float|null>> $rows */
    public static function of(array $rows): string
    {
        $file = new \SplTempFileObject(-1);
        foreach ($rows as $row) {
            $file->fputcsv(array_map(self::cell(...), $row), escape: '');
        }
        $length = (int) $file->ftell();
        $file->rewind();

        return (string) $file->fread(max(1, $length));
    }

    /** A spreadsheet runs what begins as a formula does, drops a number's first zeros and rounds its last digits. */
    private static function cell(string|int|float|null $cell): string|int|float|null
    {
        $text = is_string($cell) ? PlainText::line(Mask::text($cell)) : null;

        return match (true) {
            $text === null => $cell,
            preg_match('/^\s*[=+\-@＝＋－＠]|^(0\d+|\d{16,}|\d+e\d+)$/iu', $text) === 1 => "'{$text}",
            default => $text,
        };
    }
}
