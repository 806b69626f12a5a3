#include "asset/map/lattice.h"

#include <stddef.h>

const char *const ORIENTATION_NAMES[] = {"orthogonal", "isometric", "staggered", "hexagonal", NULL};

// How far one staggered row or column reaches into the next.
static int overlap(const Lattice *lattice) {
    int length = lattice->shifts_columns ? lattice->cell.width : lattice->cell.height;
    return (length - lattice->side) / 2;
}

Point lattice_pitch(const Lattice *lattice) {
    Point pitch = {lattice->cell.width, lattice->cell.height};
    if (lattice->orientation == ISOMETRIC)
        return (Point){pitch.x / 2, pitch.y / 2};
    if (lattice_staggers(lattice))
        *(lattice->shifts_columns ? &pitch.x : &pitch.y) = overlap(lattice) + lattice->side;
    return pitch;
}

Point lattice_corner(const Lattice *lattice, int column, int row) {
    Point pitch = lattice_pitch(lattice);
    if (lattice->orientation == ISOMETRIC)
        return (Point){lattice->top_x + (column - row - 1) * pitch.x, (column + row) * pitch.y};
    Point corner = {column * pitch.x, row * pitch.y};
    if (!lattice_staggers(lattice))
        return corner;
    if (lattice->shifts_columns)
        corner.y += lattice_shifts(lattice, column) * pitch.y / 2;
    else
        corner.x += lattice_shifts(lattice, row) * pitch.x / 2;
    return corner;
}

static Point transposed(Point point) {
    return (Point){point.y, point.x};
}

// Worked out for staggered rows. The top of each row is a zigzag, above which lies the row before.
static Point staggered_cell_at(const Lattice *lattice, Point point, Point pitch) {
    double row = floor(point.y / pitch.y);
    double along = point.x / pitch.x - lattice_shifts(lattice, (int)fmod(row, 2)) * 0.5;
    if (point.y - row * pitch.y < overlap(lattice) * fabs(2 * (along - floor(along)) - 1))
        along = point.x / pitch.x - lattice_shifts(lattice, (int)fmod(--row, 2)) * 0.5;
    return (Point){floor(along), row};
}

Point lattice_cell_at(const Lattice *lattice, Point point) {
    Point pitch = lattice_pitch(lattice);
    if (lattice->orientation == ORTHOGONAL)
        return (Point){floor(point.x / pitch.x), floor(point.y / pitch.y)};
    if (lattice->orientation == ISOMETRIC) {
        double x = (point.x - lattice->top_x) / lattice->cell.width;
        double y = point.y / lattice->cell.height;
        return (Point){floor(y + x), floor(y - x)};
    }
    if (lattice->shifts_columns)
        return transposed(staggered_cell_at(lattice, transposed(point), transposed(pitch)));
    return staggered_cell_at(lattice, point, pitch);
}

Bounds lattice_bounds(const Lattice *lattice, Rect cells) {
    Point pitch = lattice_pitch(lattice);
    Point corner = {cells.x * pitch.x, cells.y * pitch.y};
    Point size = {cells.width * pitch.x, cells.height * pitch.y};
    if (lattice->orientation == ISOMETRIC) {
        int diagonals = cells.width + cells.height;
        corner.x = lattice_corner(lattice, cells.x, cells.y + cells.height - 1).x;
        corner.y = lattice_corner(lattice, cells.x, cells.y).y;
        size = (Point){floor(diagonals * pitch.x), floor(diagonals * pitch.y)};
    } else if (lattice_staggers(lattice) && lattice->shifts_columns) {
        size = (Point){size.x + overlap(lattice), size.y + (cells.width > 1) * pitch.y / 2};
    } else if (lattice_staggers(lattice)) {
        size = (Point){size.x + (cells.height > 1) * pitch.x / 2, size.y + overlap(lattice)};
    }
    return (Bounds){corner.x, corner.y, corner.x + size.x, corner.y + size.y};
}
